#!/usr/bin/env bash
# Makes the README's pictures in docs/images, from real runs.
#
# Usage: scripts/pictures.sh [BINARY]
# Without BINARY, it makes a release build.
set -euo pipefail

ttygrade=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
scripts/install-packages.sh chromium pngquant
if [[ -z $ttygrade ]]; then
    cargo build --release --locked
    ttygrade=$(realpath "${CARGO_TARGET_DIR:-target}/release/ttygrade")
fi
scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || { kill "$server" && wait "$server"; }; rm -rf "$scratch"' EXIT

# Usage: photograph NAME WIDTH,HEIGHT ADDRESS
photograph() {
    local as_root=()
    ((EUID != 0)) || as_root=(--no-sandbox)
    chromium --headless "${as_root[@]}" --disable-gpu --hide-scrollbars --log-level=3 \
        --no-proxy-server --disable-background-networking --disable-component-update \
        --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --user-data-dir="$scratch/profile" \
        --virtual-time-budget=3000 --window-size="$2" --screenshot="$scratch/$1.png" "$3"
    pngquant --force --strip --nofs --output "docs/images/$1.png" 128 "$scratch/$1.png"
}

mkdir -p docs/images "$scratch/class"

# The example submission, with one full stop left out. It fails, so the exit code is 1.
sed 's/an exact roll\./an exact roll/' examples/submission/main.cpp >"$scratch/main.cpp"
(cd "$scratch" && "$ttygrade" check chutes-40 main.cpp --format html >report.html) || (($? == 1))
photograph report 1000,664 "file://$scratch/report.html"

# Three of a spec's own solutions stand in for a class.
solutions=(specs/snakes-grid/solutions/*)
students=(ann ben carla)
for at in "${!students[@]}"; do
    cp -R "${solutions[at]}" "$scratch/class/${students[at]}"
done
"$ttygrade" grade snakes-grid "$scratch/class" --out "$scratch/results"
cat >"$scratch/results/marks/rubric-items.csv" <<'CSV'
id,criterion,points,text
1,menu,-1,The keys are not explained
2,menu,-1,The current settings are not shown
CSV
exec 3< <(exec "$ttygrade" mark "$scratch/results" --no-open)
server=$!
read -r first_line <&3
photograph marking 1280,850 "${first_line##* }"
