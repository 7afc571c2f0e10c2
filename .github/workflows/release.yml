# Builds and smoke-tests every download. A tag such as v0.1.0 also drafts a release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.script }} on ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs only on systems at least as new as the one that built it.
          - { script: bundle, os: ubuntu-22.04, python: "3.13" }
          - { script: bundle, os: windows-2025, python: "3.13" }
          - { script: bundle, os: macos-15, python: "3.13" }
          - { script: bundle, os: macos-15-intel, python: "3.13" }
          - { script: try_wheel, os: ubuntu-24.04, python: "3.11" }
          - { script: try_wheel, os: windows-2025, python: "3.12" }
          - { script: try_wheel, os: macos-15, python: "3.13" }
    defaults:
      run:
        shell: bash
    env:
      # uv's own Pythons have libraries built in that the bundle could neither drop nor credit.
      UV_PYTHON_PREFERENCE: only-system
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -F "\"${GITHUB_REF_NAME#v}\"" gdviz/common/version.py
      - name: Install Qt's libraries and a display
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y --no-install-recommends <packaging/linux-packages.txt
      - name: Install Inno Setup, unless the runner has it
        if: runner.os == 'Windows' && matrix.script == 'bundle'
        run: command -v iscc || choco install innosetup --no-progress -y
      - name: Build and smoke-test
        run: >-
          ${{ runner.os == 'Linux' && 'xvfb-run -a -s "-screen 0 1920x1080x24"' || '' }}
          uv run --isolated --no-dev --group bundle packaging/${{ matrix.script }}.py
      - uses: actions/upload-artifact@v5
        if: matrix.script == 'bundle' || runner.os == 'Linux'
        with:
          name: ${{ matrix.script }}-${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
