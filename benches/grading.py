#!/usr/bin/env python3
"""Grading against compiling. Arguments: ttygrade, then `check`, `hang`, `grade` or `crates`."""

import csv
import itertools
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from measure import row, run, seconds, side_by_side

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples/submission/main.cpp"
GREETING = '#include <iostream>\nint main() { std::cout << "Hello" << std::endl; }\n'
DICE_SPEC = """format = 1
name = "dice"
build.crates = ["rand"]
criteria = [{ id = "roll", points = 1, transcripts = ["roll"] }]
"""
DICE_PROGRAM = 'use rand::Rng;\nfn main() { println!("{}", rand::thread_rng().gen_range(1..=6) < 7); }\n'
STUDENTS = 200
RUST_STUDENTS = 20
HANG = 2
SERIAL = itertools.count()


def make_new(source: Path) -> None:
    """Changes the file, so that no cache has seen it."""
    with source.open("a") as file:
        file.write(f"\nconst int serial_{os.getpid()}_{next(SERIAL)} = 1;\n")


def scores(results: Path) -> list[float]:
    with (results / "grades.csv").open(encoding="utf-8-sig") as sheet:
        return [float(line["score"]) for line in csv.DictReader(sheet)]


def compile_plainly(source: Path) -> None:
    run("g++", source, "-o", source.with_suffix(".out"))


def checks(ttygrade: str, work: Path) -> bool:
    def check(spec: str, folder: Path) -> None:
        make_new(next(file for file in sorted(folder.rglob("*")) if file.suffix in (".c", ".cpp")))
        run(ttygrade, "check", spec, folder)

    def compare(spec: str, folder: Path, peer: str, plain: Path, most: float) -> bool:
        for _ in range(2):
            check(spec, folder)
        ours, theirs = side_by_side([partial(check, spec, folder), partial(compile_plainly, plain)], rounds=5)
        return row(f"check {Path(spec).name}, {folder.name}", ours, peer, theirs, most)

    greeting = work / "greeting.cpp"
    greeting.write_text(GREETING)
    example = Path(shutil.copytree(EXAMPLE.parent, work / "example"))
    met = [compare("chutes-40", example, "g++ of that file", Path(shutil.copy(EXAMPLE, work)), 2)]
    for spec, most in (("snakes-30", 3), ("snakes-grid", 4)):
        for solution in sorted((ROOT / "specs" / spec / "solutions").iterdir()):
            if not any(solution.rglob("*.rs")):
                copy = Path(shutil.copytree(solution, work / spec / solution.name))
                met.append(compare(spec, copy, "g++ with iostream", greeting, most))
    for name in ("bank", "snake"):
        spec = ROOT / "examples/specs" / name
        for solution in sorted((spec / "solutions").iterdir()):
            copy = Path(shutil.copytree(solution, work / name / solution.name))
            met.append(compare(str(spec), copy, "g++ with iostream", greeting, 2))
    return all(met)


def hangs(ttygrade: str, work: Path) -> bool:
    """The CPU time of a game that hangs at every six, against that of waiting out one hang."""

    def cpu_seconds(jobs: int) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        words = [ttygrade, "check", "chutes-40", str(source), f"--jobs={jobs}"]
        assert "stuck in a loop" in subprocess.run(words, capture_output=True, text=True, check=False).stdout
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    source = work / "main.cpp"
    die = "static int hanging_rand() { int n = rand(); while (n % 6 == 5) {} return n; }\n#define rand hanging_rand"
    source.write_text(f"#include <iostream>\n#include <cstdlib>\n{die}\n{EXAMPLE.read_text()}")
    cpu_seconds(2)
    met = [row(f"a hanging game, --jobs {jobs}", cpu_seconds(jobs), "one hang", HANG, 2.5) for jobs in (1, 2, 8)]
    return all(met)


def whole_class(ttygrade: str, work: Path) -> bool:
    jobs = len(os.sched_getaffinity(0))
    run(ttygrade, "check", "chutes-40", EXAMPLE)
    (work / "class").mkdir()
    sources = [Path(shutil.copy(EXAMPLE, work / "class" / f"student{number}.cpp")) for number in range(STUDENTS)]
    for source in sources:
        make_new(source)
    grade = partial(run, ttygrade, "grade", "chutes-40", work / "class", "--out", work / "results", "--jobs", jobs)
    first = seconds(grade)
    (again,) = side_by_side([grade], rounds=5)
    assert scores(work / "results") == [100] * STUDENTS
    with ThreadPoolExecutor(jobs) as pool:
        plain = seconds(lambda: list(pool.map(compile_plainly, sources)))
    return all(
        [
            row(f"grade chutes-40, {STUDENTS} submissions", first, f"g++ on all, {jobs} jobs", plain, 1.5),
            row("the same class again", again, "its first run", first, 1 / 100),
        ]
    )


def class_with_crates(ttygrade: str, work: Path) -> bool:
    """Cargo projects that all use `rand`, graded from an empty cache, against building each."""
    files = {"spec/spec.toml": DICE_SPEC, "spec/transcripts/roll.txt": "true\n"}
    projects = [work / f"class/student{number}" for number in range(RUST_STUDENTS)]
    for project in projects:
        package = f"package = {{ name = '{project.name}', edition = '2021' }}"
        files[f"{project}/Cargo.toml"] = f"{package}\ndependencies.rand = '0.8'\n"
        files[f"{project}/src/main.rs"] = DICE_PROGRAM
    for name, text in files.items():
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(text)

    def cargo(project: Path, *words: str) -> None:
        run("cargo", *words, "--quiet", "--manifest-path", project / "Cargo.toml")

    jobs = len(os.sched_getaffinity(0))
    cargo(projects[0], "fetch")
    os.environ["TTYGRADE_CACHE"] = str(work / "cache")
    ours = seconds(partial(run, ttygrade, "grade", work / "spec", work / "class", "--out", work / "results"))
    assert scores(work / "results") == [1] * RUST_STUDENTS
    with ThreadPoolExecutor(jobs) as pool:
        plain = seconds(lambda: list(pool.map(lambda project: cargo(project, "build", "--offline"), projects)))
    return row(f"grade {RUST_STUDENTS} Rust programs that use rand", ours, "cargo build on all", plain, 1 / 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        bench = {"check": checks, "hang": hangs, "grade": whole_class, "crates": class_with_crates}[sys.argv[2]]
        sys.exit(0 if bench(sys.argv[1], Path(scratch)) else 1)
