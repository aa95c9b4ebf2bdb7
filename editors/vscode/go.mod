// Not Go code: this file keeps node_modules out of `go test ./...` and the linters.
module solnotice/editors/vscode
