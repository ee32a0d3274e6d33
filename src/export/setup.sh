#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It installs only what is missing.
set -euo pipefail

root=$(dirname "$(realpath "$0")")
[[ -d $root/source ]] || root=$(dirname "$root")
tools=() packages=()
# shellcheck source=/dev/null
source "$root/source/settings.sh"

has() { command -v "$1" >/dev/null; }

install_packages() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
}

missing=()
{ has gcc && has g++ && has make; } || missing+=(build-essential cmake)
for tool in "${tools[@]}"; do
    read -ra its_packages <<<"${tool#*:}"
    has "${tool%%:*}" || missing+=("${its_packages[@]}")
done
for package in "${packages[@]}"; do
    dpkg --status "$package" &>/dev/null || missing+=("$package")
done
((${#missing[@]} == 0)) || install_packages "${missing[@]}"

# Ubuntu's own Rust is too old. Root's home would be closed to the user that programs are built as.
if [[ ${needs_rust:?} == true ]] && ! has cargo && [[ ! -d /usr/local/rustup ]]; then
    has curl || install_packages curl ca-certificates
    curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs |
        RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo \
            sh -s -- -y --profile minimal --component rustfmt --no-modify-path
fi

chmod 755 "$root/source/ttygrade"
"$root/source/ttygrade" --version
