version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
