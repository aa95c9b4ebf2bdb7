VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
TOOLS := $(CURDIR)/.tools
RUNTIME := lib/solnotice/.fetched

.PHONY: build dev tools test lint clean

# bin/solnotice, and the ONNX Runtime library where it looks for it.
build: $(RUNTIME)
	go build -trimpath -ldflags '-X main.version=$(VERSION)' -o bin/solnotice ./cmd/solnotice

# bin/solnotice-dev, for training and evaluation.
dev: $(RUNTIME)
	go build -o bin/solnotice-dev ./cmd/solnotice-dev

$(RUNTIME): scripts/fetch-runtime.sh
	scripts/fetch-runtime.sh $(@D)
	touch $@

# Everything that the tests, the linters and training need, inside the checkout.
tools: $(RUNTIME) .tools/.installed testdata/node_modules/.package-lock.json

.tools/.installed: scripts/install-tools.sh models/train/environment.yml
	scripts/install-tools.sh $(TOOLS)
	touch $@

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci

test lint: export PATH := $(TOOLS)/env/bin:$(PATH)
test: export SOLNOTICE_ORT_LIBRARY ?= $(firstword $(wildcard $(CURDIR)/lib/solnotice/libonnxruntime.*))

test: tools
	go test -timeout 40m ./...
	cd models/train && $(TOOLS)/py/bin/python -m pytest -q

lint: tools
	golangci-lint run
	cd models/train && $(TOOLS)/py/bin/ruff check && $(TOOLS)/py/bin/ruff format --check && $(TOOLS)/py/bin/mypy

clean:
	rm -rf bin lib dist
