#!/usr/bin/env bash
# Runs a command in a new environment that holds the checkout and one dependency group, at the
# versions in pins.txt. With --lowest, gdviz's own dependencies are the oldest that it declares.
#
#   packaging/pinned.sh dev pytest
#   packaging/pinned.sh --lowest dev pytest
#   packaging/pinned.sh bundle python packaging/bundle.py
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
uv venv --quiet "$scratch/env"
# shellcheck source=/dev/null
source "$scratch"/env/*/activate # in bin, or on Windows in Scripts

versions=(--constraints packaging/pins.txt)
if [ "$1" = --lowest ]; then
    shift
    python packaging/pin.py --lowest >"$scratch/lowest.txt"
    versions=(--constraints "$scratch/lowest.txt")
fi
uv pip install --quiet "${versions[@]}" --build-constraints packaging/pins.txt --editable . --group "$1"
"${@:2}"
