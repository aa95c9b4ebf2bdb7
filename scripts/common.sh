# shellcheck shell=bash
# What the build scripts share. Source it.

# Prints the system being built for, as Node.js and VS Code name it, such as linux-x64.
platform() {
  echo "$(go env GOOS)-$(go env GOARCH)" | sed 's/windows/win32/; s/amd64/x64/'
}

# verify FILE SHA256
verify() {
  local found
  found=$(node -p 'crypto.createHash("sha256").update(fs.readFileSync(process.argv[1])).digest("hex")' "$1")
  if [ "$found" != "$2" ]; then
    echo "$(basename "$1") has SHA-256 $found, not $2. Nothing was installed." >&2
    exit 1
  fi
}

# unpack_npm PACKAGE@VERSION SHA256 FOLDER MEMBER... leaves the members under FOLDER/package, and runs none of its code.
unpack_npm() {
  local archive
  archive=$(cd "$3" && npm pack --loglevel=error "$1")
  verify "$3/$archive" "$2"
  (cd "$3" && tar -xzf "$archive" "${@:4}")
}
