#!/usr/bin/env bash
# Installs llama.cpp from conda-forge into the given folder, with a small instruct model as model.gguf.
# The LLM generator's test and ablation run against them.
set -euo pipefail
prefix=$1
scripts=$(dirname "$0")

PATH=$PATH:$(dirname "$prefix")/bin # where install-tools.sh leaves micromamba
if [ ! -x "$prefix/bin/llama-server" ]; then
  micromamba create --yes --quiet --override-channels -c conda-forge -p "$prefix" \
    'llama.cpp=9222=cpu*' python=3.12 gguf=0.17.1 huggingface_hub
fi
if [ ! -f "$prefix/model.gguf" ]; then
  "$prefix/bin/python" "$scripts/smollm_to_gguf.py" "$prefix/model.partial"
  mv "$prefix/model.partial" "$prefix/model.gguf"
fi
