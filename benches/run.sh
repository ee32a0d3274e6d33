#!/usr/bin/env bash
# Builds ttygrade, installs its peers from their registries, and runs the benchmarks.
# With arguments, runs only those: engine, check, hang, grade, crates, cases, scale, serve, mark.
set -euo pipefail
cd "$(dirname "$0")/.."
work=target/bench
wanted=" ${*:-engine check hang grade crates cases scale serve mark} "

cargo build --release --locked
if [[ $wanted == *" engine "* ]]; then
  if ! command -v expect >/dev/null || ! python3 -c 'import ensurepip' 2>/dev/null; then
    scripts/install-packages.sh expect python3-venv
  fi
  python3 -m venv "$work/venv"
  "$work/venv/bin/pip" install --quiet pexpect check50
  cargo build --release --locked --quiet --manifest-path benches/peers/rexpect/Cargo.toml --target-dir "$work"
fi

status=0
for name in $wanted; do
  case $name in
    engine) python3 benches/engine.py target/release/ttygrade "$work/venv/bin/python" "$work/release/rexpect-peer" ;;
    check | hang | grade | crates) python3 benches/grading.py target/release/ttygrade "$name" ;;
    cases) python3 benches/cases.py target/release/ttygrade ;;
    scale) python3 benches/class_scale.py target/release/ttygrade ;;
    serve) python3 benches/serve_load.py target/release/ttygrade ;;
    mark) python3 benches/marking.py target/release/ttygrade ;;
    *) echo "there is no benchmark named $name" >&2 && false ;;
  esac || status=1
done
exit $status
