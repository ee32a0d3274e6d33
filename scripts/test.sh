#!/usr/bin/env bash
# Installs the tools that the tests use, where they are missing, and runs the tests.
# Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-test-tools.sh
cargo test --locked "$@"
