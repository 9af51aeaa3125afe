version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam, lll, gocognit]
  settings:
    lll:
      line-length: 120
    gocognit:
      min-complexity: 20
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
