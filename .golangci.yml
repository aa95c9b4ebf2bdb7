version: "2"
linters:
  default: standard
formatters:
  enable: [gofmt]
run:
  timeout: 20m
