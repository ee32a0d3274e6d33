#!/usr/bin/env bash
# Makes target/dist/ttygrade-VERSION-x86_64-linux.tar.gz, whose binaries run on Ubuntu 22.04.
#
# Usage: scripts/release.sh [FOLDER]
# With FOLDER, the binaries in it are packed in place of a release build.
set -euo pipefail

readonly GLIBC=2.35

fail() {
    echo "release: $*" >&2
    exit 1
}

# The whole file is searched for symbol versions, so that those of the embedded library count.
glibc_needed_by() {
    grep --text --only-matching --extended-regexp 'GLIBC_2\.[0-9]+' "$1" | cut -d_ -f2 |
        sort --version-sort | tail -1
}

check_binary() {
    local needed libraries
    [[ $(readelf --file-header "$1") == *X86-64* ]] || fail "$1 is not a program for x86-64"
    needed=$(glibc_needed_by "$1")
    [[ $(readelf --version-info "$1") != *GLIBC_ABI_DT_RELR* ]] || needed=2.36
    printf '%s\n' "$needed" "$GLIBC" | sort --version-sort --check=quiet ||
        fail "$1 needs glibc $needed, not $GLIBC: build on Ubuntu 22.04 or Debian 12"
    libraries=$(readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
    ! grep -Ev '^(libc|libm|libdl|libpthread|librt|libutil|libgcc_s|ld-linux-x86-64)\.so' <<<"$libraries" ||
        fail "$1 needs a library that a bare system lacks"
    echo "$(basename "$1") needs glibc $needed"
}

export LC_ALL=C
built=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-target}
scripts/install-packages.sh python3
if [[ -z $built ]]; then
    cargo build --release --locked --bins
    built=$target/release
fi

name=$("$built/ttygrade" --version | tr ' ' -)-x86_64-linux
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/$name"
for binary in ttygrade ttygrade-ref; do
    check_binary "$built/$binary"
    install --strip "$built/$binary" "$stage/$name/"
done
cp -R ./*.md LICENSE-* docs examples "$stage/$name/"
scripts/licences.py --notices >"$stage/$name/THIRD-PARTY-LICENSES.txt"
share=$stage/$name/share
mkdir "$share"
"$built/ttygrade" generate schema >"$share/spec.schema.json"
"$built/ttygrade" generate lua >"$share/ttygrade.lua"
"$built/ttygrade" generate man --out "$share/man/man1"
for shell in bash zsh fish; do
    "$built/ttygrade" generate completions "$shell" >"$share/ttygrade.$shell"
done

mkdir -p "$target/dist"
tar --create --gzip --sort=name --owner=0 --group=0 --directory "$stage" \
    --file "$target/dist/$name.tar.gz" "$name"
(cd "$target/dist" && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$target/dist/$name.tar.gz"
