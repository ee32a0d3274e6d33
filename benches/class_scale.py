#!/usr/bin/env python3
"""How `ttygrade grade` scales with the size of a class.

Grades a Canvas download of N distinct submissions, then one ten times as large, similarity
included, and each again unchanged. Exits with 1 where a target is missed.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

LONGEST_RATIO = 11
MOST_MEGABYTES = 500

SPEC = """format = 1
name = "scale"
title = "Say hello"

[[criteria]]
id = "greeting"
title = "The greeting"
points = 4
transcripts = ["greeting"]

[[criteria]]
id = "style"
title = "Readable code"
points = 2
manual = true
"""
TRANSCRIPT = "Name? [[Ann]]\nHello, Ann!\n"


def statement(chance):
    a, b, c = chance.choices("xyz", k=3)
    first, second = chance.choices(["+", "-", "*", "^", "|", "&"], k=2)
    change = f"{a} = ({b} {first} {chance.randrange(99)}) {second} {c};"
    return chance.choice(
        [change, f"if ({a} > {b}) {change}", f"for (int i = 0; i < 3; i++) {{ {change} }}"]
    )


def program(number):
    """About 100 lines of its own. One student in 50 copies them, and one in 4 greets wrongly."""
    chance = random.Random(number - 1 if number % 50 == 1 else number)
    lines = [f"// Student {number}", "#include <stdio.h>"]
    for step in range(8):
        lines.append(f"unsigned step{step}(unsigned x, unsigned y, unsigned z) {{")
        lines += [f"    {statement(chance)}" for _ in range(9)]
        lines += ["    return x + y + z;", "}"]
    greeting = "Hi" if number % 4 == 0 else "Hello"
    lines += [
        "int main(void) {",
        "    char name[40];",
        '    printf("Name? ");',
        "    fflush(stdout);",
        f'    if (scanf("%39s", name) == 1) printf("{greeting}, %s!\\n", name);',
        "}",
    ]
    return "\n".join(lines) + "\n"


def peak_megabytes(pid):
    """Of the harness alone: the usage that wait4 reports would take in the compilers."""
    try:
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) / 1024
    except OSError:
        pass
    return 0


def timed(command, folder):
    """The seconds that a command takes, and its peak memory."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, peak_megabytes(run.pid))
            time.sleep(0.005)
    if run.returncode != 0:
        sys.exit(f"ttygrade ended with code {run.returncode}")
    return time.perf_counter() - start, peak


def measure(binary, students):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "spec/transcripts").mkdir(parents=True)
        (folder / "spec/spec.toml").write_text(SPEC)
        (folder / "spec/transcripts/greeting.txt").write_text(TRANSCRIPT)
        with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as download:
            for number in range(students):
                name = f"student_{1000 + number}_{50000 + number}_main-1.c"
                download.writestr(name, program(number))

        command = [binary, "grade", "spec", "class.zip", "--out", "out"]
        seconds, peak = timed(command, folder)
        again, _ = timed(command, folder)
        with open(folder / "out/grades.csv", encoding="utf-8-sig") as grades:
            scores = [row["score"] for row in csv.DictReader(grades)]
        if len(scores) != students or scores.count("0") != len(range(0, students, 4)):
            sys.exit("grades.csv does not hold the scores that these programs earn")
    print(f"{students:8} {seconds:9.2f} s {peak:9.0f} MB {again:9.3f} s {seconds / again:8.0f} times")
    return seconds, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the ttygrade to measure, built with --release")
    parser.add_argument("--students", type=int, default=200, help="the smaller class (200)")
    arguments = parser.parse_args()

    print("students   first run  peak memory   unchanged     faster by")
    small, _ = measure(arguments.binary.resolve(), arguments.students)
    large, peak = measure(arguments.binary.resolve(), arguments.students * 10)
    print(f"Ten times the class takes {large / small:.1f} times as long (at most {LONGEST_RATIO}).")
    print(f"The harness peaked at {peak:.0f} MB (under {MOST_MEGABYTES}).")
    return 0 if large / small <= LONGEST_RATIO and peak < MOST_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
