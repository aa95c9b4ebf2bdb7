# Builds the archive and the VS Code extension on each system, and tries the archive there.
# A tag such as v1.2.3 also makes a draft release, for a maintainer to publish.
name: release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, since the binary needs the glibc that it was built with.
          - { system: linux-x64, runner: ubuntu-22.04 }
          - { system: linux-arm64, runner: ubuntu-22.04-arm }
          - { system: darwin-arm64, runner: macos-15 }
          - { system: win32-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: '3.12'
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make dist
      - name: Draft notices with the unpacked archive
        run: |
          trial=$(mktemp -d)
          tar -xzf "dist/solnotice-$SYSTEM.tar.gz" -C "$trial" --strip-components 1
          cp testdata/example/Vault.sol "$trial"
          cd "$trial"
          bin/solnotice doctor Vault.sol
          bin/solnotice fix --yes Vault.sol
          grep 'solnotice: draft' Vault.sol
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: |
          sha256sum solnotice-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes solnotice-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
