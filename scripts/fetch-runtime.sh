#!/usr/bin/env bash
# Puts ONNX Runtime's library in the given folder. It comes from Microsoft's npm package, checked against its hash.
set -euo pipefail

version=1.27.0
sha256=c3779c01c59832f8c03e2c392ac3af10bf08579f1822e8b1c63cc451edb302a2

case "$(go env GOOS)/$(go env GOARCH)" in
linux/amd64) member=linux/x64/libonnxruntime.so.1 name=libonnxruntime.so ;;
linux/arm64) member=linux/arm64/libonnxruntime.so.1 name=libonnxruntime.so ;;
darwin/arm64) member=darwin/arm64/libonnxruntime.$version.dylib name=libonnxruntime.dylib ;;
*)
  echo "No ONNX Runtime is packaged for this system. check works; to draft, set SOLNOTICE_ORT_LIBRARY to a build of 1.24 or later." >&2
  exit 0
  ;;
esac

mkdir -p "$1"
work=$(mktemp -d "$1/fetch.XXXXXX")
trap 'rm -rf "$work"' EXIT
echo "Fetching ONNX Runtime $version (101 MB)"
archive=$work/$(npm pack --loglevel=error --pack-destination "$work" "onnxruntime-node@$version")
found=$(node -p 'crypto.createHash("sha256").update(fs.readFileSync(process.argv[1])).digest("hex")' "$archive")
if [ "$found" != "$sha256" ]; then
  echo "onnxruntime-node@$version has SHA-256 $found, not $sha256. Nothing was installed." >&2
  exit 1
fi
tar -xzf "$archive" -C "$work" "package/bin/napi-v6/$member"
mv "$work/package/bin/napi-v6/$member" "$1/$name"
