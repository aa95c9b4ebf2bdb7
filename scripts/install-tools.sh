#!/usr/bin/env bash
# Installs the programs that tests and linters run, from conda-forge, into the given folder. Needs no root.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$1

export PATH=$PATH:$tools/bin
if ! command -v micromamba >/dev/null; then
  platform=$(go env GOOS)-$(go env GOARCH)
  platform=$(echo "$platform" | sed 's/darwin/osx/; s/amd64/64/; s/linux-arm64/linux-aarch64/')
  curl --fail --location --create-dirs --output "$tools/bin/micromamba" \
    "https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-$platform"
  chmod +x "$tools/bin/micromamba"
fi

programs=(nvim=0.12.2 golangci-lint=2.12.2 tree-sitter-cli=0.26.7)
if [ "$(uname -s)" = Linux ]; then
  programs+=(mesa-lavapipe=26.2.3 libvulkan-loader=1.4.357.0) # a software Vulkan device, for the WebGPU tests
fi

rm -rf "$tools/env" "$tools/py"
micromamba create --yes --quiet --override-channels -c conda-forge -p "$tools/env" "${programs[@]}"
micromamba create --yes --quiet --override-channels -c conda-forge -p "$tools/py" -f models/train/environment.yml
