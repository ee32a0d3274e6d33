#!/usr/bin/env bash
# Installs ttygrade outside the checkout, and checks, verifies and grades there with no Rust on PATH.
#
# Usage: scripts/test-install.sh [--git | --archive FILE | --built]
#   (none)          Installs the file that `cargo package` makes.
#   --git           Installs the last commit from a local git URL.
#   --archive FILE  Unpacks a release archive.
#   --built         Compiles nothing: compares the package with the checkout, and archives the test build.
#
# It builds in the checkout's target folder, where only ttygrade itself is compiled again.
set -euo pipefail

archive=${2:+$(realpath "$2")}
cd "$(dirname "$0")/.."
target=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch"/{package,installed,system}

unpack_package() {
    cargo package --locked --no-verify --allow-dirty
    tar --extract --strip-components=1 --directory "$scratch/package" \
        --file "$target/package/ttygrade-$(cargo pkgid | sed 's/.*[#@]//').crate"
    # Cargo silently leaves out any folder that holds a Cargo.toml, such as a solution in Rust.
    for embedded in specs transcripts referee src; do
        diff --recursive --brief "$embedded" "$scratch/package/$embedded"
    done
}

unpack_archive() {
    tar --extract --strip-components=1 --directory "$scratch/installed" --file "$1"
}

cargo_install() {
    cargo install --locked --debug --target-dir "$target" --root "$scratch/installed" "$@"
}

case ${1:-} in
    "")
        unpack_package
        cargo_install --path "$scratch/package"
        ;;
    --git) cargo_install --git "file://$PWD" ttygrade ;;
    --archive) unpack_archive "${archive:?name the archive}" ;;
    --built)
        unpack_package
        archive=$(CARGO_TARGET_DIR=$scratch scripts/release.sh "$target/debug" | tail -1)
        unpack_archive "$archive"
        ;;
    *) echo "there is no option $1" >&2 && exit 2 ;;
esac
rm -rf "$scratch/package"

cd "$scratch"
find /usr/bin/ -mindepth 1 -maxdepth 1 ! -name 'rust*' ! -name 'cargo*' -exec ln --symbolic --target-directory system {} +
ttygrade() {
    env --ignore-environment HOME="$scratch" PATH="$scratch/installed:$scratch/installed/bin:$scratch/system" ttygrade "$@"
}
mkdir -p spec/transcripts spec/solutions/model class/right class/wrong
cat >spec/spec.toml <<'TOML'
format = 1
name = "double"
title = "Double a number"
languages = ["c", "rust"]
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
# Only a Rust submission needs Rust, and its lack is the machine's fault.
echo 'fn main() {}' >main.rs
status=0
ttygrade check spec main.rs 2>complaint || status=$?
((status == 3))
grep --quiet 'there is no Rust compiler' complaint
echo "The installed binaries check, verify and grade, with no Rust on PATH."
