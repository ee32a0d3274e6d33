#!/usr/bin/env bash
# Lints and type-checks all that is not Rust. It needs micromamba and npm, which install the tools that
# Debian lacks in target/tools, and a built ttygrade.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/target/tools
PATH=$PATH:$tools/conda/bin:$tools/node_modules/.bin

scripts/install-packages.sh lua-check shellcheck
if ! command -v actionlint >/dev/null || ! command -v lua-language-server >/dev/null; then
  micromamba create --yes --quiet --prefix "$tools/conda" --channel conda-forge actionlint lua-language-server
fi
# conda-forge's StyLua cannot read Lua 5.4, so it comes from its makers' npm package.
if [[ ! -x $tools/node_modules/.bin/stylua || ! -x $tools/node_modules/.bin/oxlint ]]; then
  npm install --silent --no-save --prefix "$tools" @johnnymorganz/stylua-bin@2.5.2 oxlint@1
fi

files() { find . \( -name target -o -name .git -o -path './tests/released/format-*' \) -prune -o -name "$1" -print; }
mapfile -t lua < <(files '*.lua')
mapfile -t shell < <(files '*.sh')
# The marking page's files are one script, and are linted as one.
mkdir -p "$tools" && cat src/mark/page/*.js >"$tools/marking.js"
mapfile -t javascript < <(files '*.js' | grep -v /src/mark/page/)

luacheck --quiet "${lua[@]}"
"$tools/node_modules/.bin/stylua" --check "${lua[@]}"
shellcheck "${shell[@]}" .ci/run src/export/run_autograder
oxlint --deny-warnings --no-ignore "${javascript[@]}" "$tools/marking.js"
actionlint .github/workflows/*.yml docs/student-workflow.yml

# A spec is checked by itself, as its author's editor sees it, since specs use the same names for their modules.
for spec in specs/* examples/specs/*; do
  compgen -G "$spec/*.lua" >/dev/null || continue
  copy=$tools/types/${spec##*/}
  rm -rf "$copy" && mkdir -p "$copy"
  cp -r "$spec/." referee .luarc.json "$copy"
  target/debug/ttygrade generate lua >"$copy/ttygrade.lua"
  lua-language-server --check "$copy" --checklevel Warning --logpath "$tools/log" >"$copy.txt" ||
    { cat "$copy.txt" && exit 1; }
done
