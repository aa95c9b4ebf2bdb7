#!/usr/bin/env bash
# Installs Debian's Chromium, in which the tests run VS Code, unless there is a browser already.
# It is the one tool that goes outside the checkout.
set -euo pipefail

if command -v "${CHROMIUM:-chromium}" >/dev/null; then
  exit 0
fi
if [ -n "${CHROMIUM:-}" ] || ! command -v apt-get >/dev/null; then
  echo "The VS Code tests need Chromium or Chrome. Put chromium on PATH, or set CHROMIUM to the browser's path." >&2
  exit 1
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes)
if [ "$(id -u)" != 0 ]; then
  echo "Installing Chromium with sudo. To use a browser that you have, set CHROMIUM to its path instead."
  apt=(sudo "${apt[@]}")
fi
"${apt[@]}" update
"${apt[@]}" install --no-install-recommends chromium fonts-dejavu-core
