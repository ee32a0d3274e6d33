#!/usr/bin/env bash
# Installs the tools that the tests use, where they are missing.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build-essential binutils clang libclang-rt-dev llvm cmake musl-tools libncurses-dev \
  clang-format doctest-dev catch2 libgtest-dev \
  chromium chromium-driver firefox-esr nginx curl openssl zip unzip python3 util-linux

# Debian has neither Firefox's driver nor the accessibility audit.
tools=$PWD/target/browser-tools
if ! command -v geckodriver >/dev/null && [[ ! -x $tools/bin/geckodriver ]] && command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$tools" --channel conda-forge geckodriver
fi
if [[ ! -d $tools/node_modules/axe-core ]] && command -v npm >/dev/null; then
  npm install --silent --no-save --prefix "$tools" axe-core@4.14.1
fi

# Debian's gcc is older than the ones that refuse old C.
if [[ ! -x target/new-gcc/bin/gcc ]] && command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$PWD/target/new-gcc" --channel conda-forge gcc=15
fi
