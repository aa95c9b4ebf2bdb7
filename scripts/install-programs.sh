#!/usr/bin/env bash
# Installs one set of programs from conda-forge into the given folder, whose name says which. Run install-tools.sh first.
# Each set has its own folder, since their libraries conflict.
set -euo pipefail
PATH=$PATH:$(dirname "$1")/bin

case $(basename "$1") in
vscode) programs=(code-server=4.114.0) ;;
nvim-oldest) programs=(nvim=0.11.6) ;;
lint) programs=(actionlint=1.7.12 shellcheck=0.11.0) ;;
*) echo "no programs are listed for $1" >&2 && exit 2 ;;
esac

rm -rf "$1"
micromamba create --yes --quiet --override-channels -c conda-forge -p "$1" "${programs[@]}"
