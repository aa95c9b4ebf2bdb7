#!/usr/bin/env bash
# Usage, from the repository's root after `make build`: package.sh archive|vsix VERSION FETCHED_LICENCES FOLDER
set -euo pipefail
source "$(dirname "$0")/common.sh"
kind=$1 version=$2 licences=$3

system=$(platform)
name=solnotice-$system
mkdir -p "$4"
output=$(cd "$4" && pwd)/$name
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

archive() {
  node scripts/third-party.mjs "$licences" >"$stage/THIRD-PARTY.txt"
  scripts/install.sh "$stage/$name" "$stage/THIRD-PARTY.txt"
  # Unpacked by root, the files must not belong to whoever has the builder's user id.
  local owner=(--owner 0 --group 0)
  if [ "$(uname -s)" = Darwin ]; then
    owner=(--uid 0 --gid 0)
  fi
  tar -C "$stage" "${owner[@]}" --numeric-owner -czf - "$name" >"$output.tar.gz"
  echo "$output.tar.gz"
}

vsix() {
  local extension=$PWD/editors/vscode release=()
  scripts/install.sh "$stage/server"
  rm -rf "$stage/server/share"
  (cd "$extension" && npm run --silent build)
  cp -R "$extension"/{out,package.json,README.md} NOTICE.md "$stage/"
  node scripts/third-party.mjs "$licences" "$extension" >"$stage/THIRD-PARTY.txt"
  # An extension's version is three numbers. Between releases it is the one in package.json.
  if [[ $version =~ ^v([0-9]+\.[0-9]+\.[0-9]+)$ ]]; then
    release=("${BASH_REMATCH[1]}" --no-update-package-json)
  fi
  cd "$stage"
  node "$extension/node_modules/@vscode/vsce/vsce" package ${release[@]+"${release[@]}"} --target "$system" \
    --no-dependencies --allow-missing-repository --skip-license --out "$output.vsix"
}

case $kind in
archive) archive ;;
vsix) vsix ;;
*) echo "unknown kind of package: $kind" >&2 && exit 2 ;;
esac
