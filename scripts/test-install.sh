#!/usr/bin/env bash
# Installs ttygrade from its `cargo package` file, then checks, verifies and grades outside the
# checkout. With --git, it installs the last commit from a local git URL instead.
# With --built, it compares the package with the checkout and copies the test build, which compiles nothing.
#
# It builds in the checkout's target folder, where only ttygrade itself is compiled again.
set -euo pipefail

cd "$(dirname "$0")/.."
checkout=$PWD
target=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [[ ${1:-} == --git ]]; then
    origin=(--git "file://$checkout" ttygrade)
else
    cargo package --locked --no-verify --allow-dirty
    version=$(cargo pkgid | sed 's/.*[#@]//')
    tar --extract --directory "$scratch" --file "$target/package/ttygrade-$version.crate"
    # Cargo silently leaves out any folder that holds a Cargo.toml, such as a solution in Rust.
    for embedded in specs transcripts referee src; do
        diff --recursive --brief "$embedded" "$scratch/ttygrade-$version/$embedded"
    done
    origin=(--path "$scratch/ttygrade-$version")
fi
if [[ ${1:-} == --built ]]; then
    install -D --target-directory "$scratch/installed/bin" "$target/debug/ttygrade" "$target/debug/ttygrade-ref"
else
    cargo install --locked --debug --target-dir "$target" --root "$scratch/installed" "${origin[@]}"
fi
rm -rf "$scratch"/ttygrade-*

cd "$scratch"
export PATH=$scratch/installed/bin:$PATH
mkdir -p spec/transcripts spec/solutions/model class/right class/wrong
cat >spec/spec.toml <<'TOML'
format = 1
name = "double"
title = "Double a number"
languages = ["c"]
criteria = [{ id = "sample", title = "The sample", points = 10, transcripts = ["sample"] }]
TOML
printf 'Number? [[4]]\n8\n' >spec/transcripts/sample.txt
cat >class/right/main.c <<'C'
#include <stdio.h>
int main(void) { int n; printf("Number? "); scanf("%d", &n); printf("%d\n", n * 2); }
C
sed 's/n \* 2/n + 2/' class/right/main.c >class/wrong/main.c
cp class/right/main.c spec/solutions/model/

# A built-in spec shows that the specs and their transcripts were packaged.
ttygrade check chutes-40 -- ttygrade-ref chutes-40
ttygrade check spec class/right
ttygrade verify spec
ttygrade grade spec class --out results
python3 - <<'PYTHON'
import csv
with open("results/grades.csv", encoding="utf-8-sig") as grades:
    scores = {row["student"]: float(row["score"]) for row in csv.DictReader(grades)}
assert scores == {"right": 10, "wrong": 0}, scores
PYTHON
echo "The installed binaries check, verify and grade."
