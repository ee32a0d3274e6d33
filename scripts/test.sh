#!/usr/bin/env bash
# Installs the tools that the tests use, where they are missing, and runs the tests.
# Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build-essential binutils clang libclang-rt-dev llvm cmake musl-tools \
  chromium chromium-driver nginx curl openssl zip unzip python3 util-linux
cargo test --locked "$@"
