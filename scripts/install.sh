#!/usr/bin/env bash
# Usage, from the repository's root after `make build`: install.sh PREFIX [MORE_DOCS...], or install.sh --remove PREFIX
# It lists the files that it installs, and removes no others.
set -euo pipefail
umask 022

remove=false
if [ "$1" = --remove ]; then
  remove=true
  shift
fi
prefix=${1:?PREFIX is empty}
prefix=${prefix/#\~\//$HOME/} # not every shell expands the tilde of PREFIX=~/.local
if [ "$prefix" -ef . ]; then
  echo "PREFIX is the source folder. Choose another, or run bin/solnotice where it is." >&2
  exit 1
fi

docs=share/doc/solnotice
plugin=share/nvim/site/pack/solnotice/start/solnotice
list=$docs/installed-files

uninstall() {
  local name
  while read -r name; do
    rm -f "$prefix/$name"
  done <<<"$(cat "$prefix/$list")"
  for name in lib/solnotice $docs share/nvim/site/pack/solnotice; do
    if [ -d "$prefix/$name" ]; then
      find "$prefix/$name" -type d -empty -delete
    fi
  done
}

if $remove; then
  if [ ! -f "$prefix/$list" ]; then
    echo "solnotice is not installed in $prefix." >&2
    exit 1
  fi
  uninstall
  exit 0
fi

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
binary=bin/solnotice.exe
[ -f $binary ] || binary=bin/solnotice
mkdir -p "$stage"/{bin,lib/solnotice,$docs,$plugin,share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}
cp "$binary" "$stage/bin/"
find lib/solnotice -maxdepth 1 -name '*onnxruntime*' -exec cp {} "$stage/lib/solnotice/" \;
cp -R editors/nvim/{doc,lsp,lua,plugin} "$stage/$plugin/"
cp -R NOTICE.md docs "${@:2}" "$stage/$docs/"
"$binary" completion bash >"$stage/share/bash-completion/completions/solnotice"
"$binary" completion zsh >"$stage/share/zsh/site-functions/_solnotice"
"$binary" completion fish >"$stage/share/fish/vendor_completions.d/solnotice.fish"
touch "$stage/$list"
(cd "$stage" && find . -type f | sort) >"$stage/$list"
chmod -R a+rX "$stage"/*

if [ -f "$prefix/$list" ]; then
  uninstall # drops what only an older version had
fi
while read -r name; do
  mkdir -p "$prefix/${name%/*}"
  mv -f "$stage/$name" "$prefix/$name" # a new file, so a running server keeps its own
done <<<"$(cat "$stage/$list")"
