#!/usr/bin/env python3
"""Checks that every crate that ttygrade depends on can be used under a permissive licence.

It reads `cargo metadata`, builds nothing, and exits with 1 where a crate has no allowed licence.

>>> is_allowed("MIT OR LGPL-2.1-or-later"), is_allowed("Apache-2.0 / MIT")
(True, True)
>>> is_allowed("(MIT OR Apache-2.0) AND GPL-3.0"), is_allowed("MIT OR Apache-2.0 AND GPL-3.0")
(False, True)
>>> is_allowed("Apache-2.0 WITH Commons-Clause"), is_allowed("")
(False, False)
"""

import argparse
import doctest
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

ALLOWED = {"MIT", "Apache-2.0", "BSD-3-Clause", "ISC", "Unicode-3.0", "Zlib"}
PLATFORM = "x86_64-unknown-linux-gnu"
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def is_allowed(expression):
    """Reads an SPDX expression, in which AND binds closer than OR. Old crates write `/` for OR."""
    while group := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(group[0], "MIT" if is_allowed(group[1]) else "refused")
    choices = re.split(r" OR |/", expression)
    return any(all(name.strip() in ALLOWED for name in choice.split(" AND ")) for choice in choices)


def metadata():
    command = ["cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={PLATFORM}"]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parent.parent))


def crates(tree, with_tests):
    """Build dependencies always count, since some hold C code that is linked in."""
    needs = {node["id"]: node["deps"] for node in tree["resolve"]["nodes"]}
    reached, waiting = set(), [tree["resolve"]["root"]]
    while waiting:
        for need in needs[waiting.pop()]:
            counts = with_tests or any(use["kind"] != "dev" for use in need["dep_kinds"])
            if counts and need["pkg"] not in reached:
                reached.add(need["pkg"])
                waiting.append(need["pkg"])
    return [crate for crate in tree["packages"] if crate["id"] in reached]


def title(crate):
    return f"{crate['name']} {crate['version']} ({crate['license'] or 'no licence named'})"


def audit(all_crates):
    for licence, count in Counter(crate["license"] for crate in all_crates).most_common():
        print(f"{count:4} {licence}")
    refused = [crate for crate in all_crates if not is_allowed(crate["license"] or "")]
    for crate in refused:
        print(f"error: {title(crate)} has no allowed licence", file=sys.stderr)
    print(f"{len(all_crates)} crates, {len(refused)} refused")
    return 1 if refused else 0


def print_notices(shipped):
    """Prints each text once, below the crates that carry it."""
    carriers = defaultdict(list)
    for crate in shipped:
        folder = Path(crate["manifest_path"]).parent
        files = sorted([*folder.glob("*"), *folder.glob("*/*")])
        files = [file for file in files if LICENCE_FILE.match(file.name) and file.is_file()]
        texts = [file.read_text("utf-8", "replace").strip() for file in files]
        # Lua states its licence only at the foot of its header.
        texts += ["Copyright" + file.read_text().rpartition("* Copyright")[2] for file in folder.glob("lua-5.4*/lua.h")]
        for text in texts or [f"This crate holds no licence file. See {crate['repository']}."]:
            carriers[text].append(title(crate))
    print("ttygrade is built with the crates below. These are their licences.")
    for text, titles in carriers.items():
        print("", "=" * 80, *dict.fromkeys(titles), "", text, sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--notices", action="store_true", help="print the licences that go with a binary")
    arguments = parser.parse_args()
    if doctest.testmod().failed:
        return 1
    if arguments.notices:
        print_notices(crates(metadata(), with_tests=False))
        return 0
    return audit(crates(metadata(), with_tests=True))


if __name__ == "__main__":
    sys.exit(main())
