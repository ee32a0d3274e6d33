#!/usr/bin/env python3
"""How quick the marking page's server is with a large class, and how much memory it takes.

Grades a class for snakes-grid and one a tenth as large, with all but the last students marked
already. Then it saves marks and asks for the next student as the page does, and writes the
results. The browser's own drawing is not timed. Exits with 1 where a target is missed.
"""

import argparse
import csv
import http.client
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from class_scale import peak_megabytes
from measure import duration, run, seconds

MOST_SECONDS = 0.1
MOST_MEGABYTES = 200
TIMED_MARKS = 20
MANUAL = ["menu", "extra", "style"]
SOLUTIONS = Path(__file__).parent.parent / "specs/snakes-grid/solutions"


def graded_class(binary, folder, students, programs):
    """Students share a few programs, which keeps the grading short. Each is still read by itself."""
    solutions = sorted(SOLUTIONS.iterdir())[:programs]
    names = [f"student{number:05}" for number in range(students)]
    for number, name in enumerate(names):
        shutil.copytree(solutions[number % len(solutions)], folder / "class" / name)
    run(binary, "grade", "snakes-grid", folder / "class", "--out", folder / "out")
    with open(folder / "out/marks/browser.csv", "w", newline="") as sheet:
        rows = csv.writer(sheet)
        rows.writerow(["student", "criterion", "points", "reason", "marker"])
        for name in names[: -TIMED_MARKS - 1]:
            rows.writerows([name, item, 2, "Some names say too little.", "pat"] for item in MANUAL)
    return folder / "out"


class Page:
    def __init__(self, address):
        self.address = urlsplit(address)
        self.connection = http.client.HTTPConnection(self.address.netloc)
        self.dealt = self.ask("next", {})

    def ask(self, path, question):
        target, kind = f"/{path}?{self.address.query}&tab=1", {"Content-Type": "application/json"}
        self.connection.request("POST", target, json.dumps(question).encode(), kind)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status != 200:
            sys.exit(f"{path} was refused: {answer}")
        return json.loads(answer)

    def mark_and_go_on(self):
        item, marks = self.dealt["item"], self.dealt["shown"]["marks"]
        subject = next(subject for subject in marks["subjects"] if subject["item"] == item)
        student = marks["student"]["id"]
        mark = {field: subject[field] for field in ("item", "seen", "version")}
        saved = self.ask("mark", {**mark, "student": student, "points": "1"})
        if saved["marks"]["student"]["score"] != marks["student"]["score"] + 1:
            sys.exit("the mark did not count")
        self.dealt = self.ask("next", {"after": student, "item": item})


def measure(binary, students, programs):
    with tempfile.TemporaryDirectory() as scratch:
        command = [binary, "mark", graded_class(binary, Path(scratch), students, programs), "--no-open"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page = Page(server.stdout.readline().split()[-1])
                times = [seconds(page.mark_and_go_on) for _ in range(TIMED_MARKS)]
                marking = peak_megabytes(server.pid)
                page.ask("publish", {"include_pending": False})
                peak = peak_megabytes(server.pid)
            finally:
                server.kill()
    median = statistics.median(times)
    print(f"{students:8} {duration(median):>12} {duration(max(times)):>9} {marking:10.0f} MB {peak:9.0f} MB")
    return median, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the ttygrade to measure, built with --release")
    parser.add_argument("--students", type=int, default=2000, help="the larger class (2000)")
    parser.add_argument("--programs", type=int, default=6, help="different programs in it (6)")
    arguments = parser.parse_args()
    sizes = [max(arguments.students // 10, TIMED_MARKS + 1), arguments.students]

    print("students  median step   slowest  while marking  with results")
    (small, _), (large, peak) = [measure(arguments.binary.resolve(), size, arguments.programs) for size in sizes]
    print(f"A mark and the next student take {duration(large)} (under {duration(MOST_SECONDS)}),")
    print(f"which is {large / small:.1f} times as long as in the smaller class.")
    print(f"The server peaked at {peak:.0f} MB (under {MOST_MEGABYTES}).")
    return 0 if large < MOST_SECONDS and peak < MOST_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
