# Tests on every system, then builds and smoke-tests every download, all at the versions in
# packaging/pins.txt. A tag such as v0.1.0 also drafts a release that holds the downloads.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # uv's own Pythons have libraries built in that a bundle could neither drop nor credit.
  UV_PYTHON_PREFERENCE: only-system

jobs:
  # A Linux bundle needs the glibc of the libraries that it was built with, so these are old ones.
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -F "\"${GITHUB_REF_NAME#v}\"" gdviz/common/version.py
      - run: GDVIZ_DIST=dist .ci/run linux
      - uses: actions/upload-artifact@v7
        with: { name: download-linux, path: dist/, if-no-files-found: error }

  lowest:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.11" }
      - run: python -m pip install --constraint packaging/pins.txt uv
      - name: Install Qt's libraries
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y --no-install-recommends <packaging/linux-packages.txt
      - run: packaging/pinned.sh --lowest dev pytest

  desktop:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15, macos-15-intel]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.13" }
      - run: python -m pip install --constraint packaging/pins.txt uv
      - run: packaging/pinned.sh dev pytest
      - run: packaging/pinned.sh bundle python packaging/try_wheel.py --out build
      - run: packaging/pinned.sh bundle python packaging/bundle.py
      - uses: actions/upload-artifact@v7
        with: { name: "download-${{ matrix.os }}", path: dist/, if-no-files-found: error }

  # Debian's NSIS makes 64-bit installers, the only kind that packaging/wine.py can try.
  installer:
    needs: desktop
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with: { name: download-windows-2025, path: dist }
      - run: apt-get update && apt-get install -y --no-install-recommends nsis python3
      - run: python3 packaging/installer.py dist/*.zip
      - uses: actions/upload-artifact@v7
        with: { name: download-installer, path: dist/*-setup.exe, if-no-files-found: error }

  try-installer:
    needs: installer
    runs-on: windows-2025
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.13" }
      - uses: actions/download-artifact@v8
        with: { name: download-installer, path: dist }
      - run: python -m pip install --constraint packaging/pins.txt uv
      - run: packaging/pinned.sh bundle python packaging/try_installer.py dist/*-setup.exe

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, lowest, desktop, try-installer]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { pattern: download-*, path: dist, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
