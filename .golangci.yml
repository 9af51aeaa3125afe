version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam]
