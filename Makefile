VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
PREFIX ?= $(HOME)/.local
DIST ?= dist

TOOLS := $(CURDIR)/.tools
RUNTIME := lib/solnotice/.fetched
LICENCES := .tools/licences
EXTENSION := editors/vscode/node_modules/.package-lock.json
BINARY := bin/solnotice$(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: build dev install uninstall dist archive vsix tools browser test test-go test-python test-vscode screenshot bench bench-gpu lint clean

# bin/solnotice, and the ONNX Runtime library where it looks for it.
build: $(RUNTIME)
	go build -trimpath -ldflags '-X main.version=$(VERSION)' -o $(BINARY) ./cmd/solnotice

# bin/solnotice-dev, for training and evaluation.
dev: $(RUNTIME)
	go build -o bin/ ./cmd/solnotice-dev

$(RUNTIME): scripts/fetch-runtime.sh
	scripts/fetch-runtime.sh $(@D)
	touch $@

install: build
	scripts/install.sh "$(DESTDIR)$(PREFIX)"

uninstall:
	scripts/install.sh --remove "$(DESTDIR)$(PREFIX)"

# The archive and the VS Code extension, for this system.
dist: archive vsix

archive vsix: build $(LICENCES)/.fetched
	scripts/package.sh $@ '$(VERSION)' $(LICENCES) "$(DIST)"

vsix: $(EXTENSION)

$(LICENCES)/.fetched: scripts/fetch-licences.sh
	scripts/fetch-licences.sh $(@D)
	touch $@

# What training and most tests need, inside the checkout. The test targets add the rest.
tools: $(RUNTIME) .tools/.installed testdata/node_modules/.package-lock.json

.tools/.installed: scripts/install-tools.sh models/train/environment.yml
	scripts/install-tools.sh "$(TOOLS)"
	touch $@

.tools/%/.installed: scripts/install-programs.sh | .tools/.installed
	scripts/install-programs.sh "$(TOOLS)/$*"
	touch $@

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci

# Needs Rust 1.95 or later. Its makers build with thin LTO, which the published crate does not record.
.tools/lintspec/bin/lintspec:
	CARGO_PROFILE_RELEASE_LTO=thin cargo install --locked --root "$(TOOLS)/lintspec" lintspec@0.18.1

.tools/llama/model.gguf: scripts/install-llama.sh scripts/smollm_to_gguf.py | .tools/.installed
	scripts/install-llama.sh "$(TOOLS)/llama"
	touch $@

browser:
	scripts/install-chromium.sh

test: test-go test-python test-vscode

test-go lint: export PATH := $(TOOLS)/env/bin:$(TOOLS)/lint/bin:$(PATH)
test-go: export SOLNOTICE_ORT_LIBRARY ?= $(firstword $(wildcard $(CURDIR)/lib/solnotice/libonnxruntime.*))

# Not from Go's cache, which does not see a change to the binary or the plugin that a test runs.
test-go: tools $(LICENCES)/.fetched .tools/nvim-oldest/.installed .tools/llama/model.gguf
	go test -count 1 -timeout 40m ./...
	go test -count 1 -race -run 'Burst|Flood|Withheld|MakesWay' ./server

test-python: tools
	cd models/train && "$(TOOLS)/py/bin/python" -m pytest -q

test-vscode screenshot: vsix .tools/vscode/.installed browser
test-vscode screenshot: export VSIX_FOLDER := $(abspath $(DIST))

test-vscode:
	cd editors/vscode && npm test

# The picture in the README is taken by one of the tests.
screenshot:
	cd editors/vscode && npm test -- --grep beside
	cp editors/vscode/test-results/vscode.png docs/images/vscode.png

# The table in docs/performance.md. Only this target installs the peers.
bench: build tools bench/node_modules/.package-lock.json .tools/lintspec/bin/lintspec
	go run ./bench check draft server

# Needs no network, once `make build` has run.
bench-gpu: $(RUNTIME)
	go run ./bench gpu

lint: tools .tools/lint/.installed $(EXTENSION)
	golangci-lint run
	cd models/train && "$(TOOLS)/py/bin/ruff" check && "$(TOOLS)/py/bin/ruff" format --check && "$(TOOLS)/py/bin/mypy"
	cd editors/vscode && npm run lint
	shellcheck --external-sources --source-path scripts scripts/*.sh .ci/run
	actionlint

clean:
	rm -rf bin lib dist editors/vscode/out editors/vscode/test-results
