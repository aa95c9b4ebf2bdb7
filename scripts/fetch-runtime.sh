#!/usr/bin/env bash
# Puts ONNX Runtime's library in the given folder. It comes from Microsoft's npm package, checked against its hash.
set -euo pipefail
source "$(dirname "$0")/common.sh"

version=1.27.0 # fetch-licences.sh names it too
sha256=c3779c01c59832f8c03e2c392ac3af10bf08579f1822e8b1c63cc451edb302a2

system=$(platform)
case $system in
linux-x64 | linux-arm64) file=libonnxruntime.so.1 name=libonnxruntime.so ;;
darwin-arm64) file=libonnxruntime.$version.dylib name=libonnxruntime.dylib ;;
win32-x64 | win32-arm64) file=onnxruntime.dll name=onnxruntime.dll ;;
*)
  echo "No ONNX Runtime is packaged for this system. check works; to draft, set SOLNOTICE_ORT_LIBRARY to a build of 1.24 or later." >&2
  mkdir -p "$1"
  exit 0
  ;;
esac

mkdir -p "$1"
work=$(mktemp -d "$1/.fetch.XXXXXX")
trap 'rm -rf "$work"' EXIT
echo "Fetching ONNX Runtime $version (101 MB)"
member=package/bin/napi-v6/${system/-//}/$file
unpack_npm "onnxruntime-node@$version" $sha256 "$work" "$member"
mv "$work/$member" "$1/$name"
