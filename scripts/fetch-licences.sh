#!/usr/bin/env bash
# Puts in the given folder the licences that are missing from the packages that their code comes in.
set -euo pipefail
source "$(dirname "$0")/common.sh"

rm -rf "$1"
mkdir -p "$1"/{work,onnxruntime,tree-sitter,icu}
cd "$1"

# ONNX Runtime's npm package has none. Its Python wheel has those of the whole release.
python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: \
  --python-version 3.12 --platform manylinux_2_28_x86_64 --dest work onnxruntime==1.27.0
verify work/*.whl 7c65a7438632d55dfbc8a02ee60bd6cf7dd9d1ba05a43d4b851452f32338e194
python3 -m zipfile --extract work/*.whl work
mv work/onnxruntime/LICENSE onnxruntime/
mv work/onnxruntime/ThirdPartyNotices.txt onnxruntime/NOTICE

# The Go binding of tree-sitter copies its C runtime without them.
vendor=package/vendor/tree-sitter
unpack_npm tree-sitter@0.21.1 49d8edf6b34cd719a3e44a0ce154211f996039eee6b6a4b297c3e84f766d6d70 work \
  $vendor/LICENSE $vendor/lib/src/unicode/LICENSE
mv work/$vendor/LICENSE tree-sitter/
mv work/$vendor/lib/src/unicode/LICENSE icu/

rm -rf work
