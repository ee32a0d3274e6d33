#!/usr/bin/env python3
"""Cases, generated inputs and calls. Arguments: ttygrade, and optionally the size of the class."""

import csv
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from measure import duration, row, run, seconds, side_by_side

SUM = """#include <stdio.h>
long add(long a, long b) { return a + b; }
int main(void) {
    long sum = 0, next;
    while (scanf("%ld", &next) == 1) sum = add(sum, next);
    printf("%ld\\n", sum);
}
"""
COPY = "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) != EOF) putchar(c); }\n"
INPUTS = 'return function() return math.random(1000000) .. " " .. math.random(1000000) end\n'
ONE_CASE = 'cases = [{ input = "1 2", output = "3" }]'
GENERATED = 200
CALLS = 20
LARGE_MB = 10


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def spec(folder: Path, evidence: str) -> Path:
    write(folder / "solutions/model/main.c", SUM)
    write(folder / "inputs.lua", INPUTS)
    write(folder / "spec.toml", f'format = 1\nname = "bench"\n[[criteria]]\nid = "all"\npoints = 1\n{evidence}\n')
    return folder


def held(told: str, is_met: bool) -> bool:
    print(f"{told}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def whole_class(ttygrade: str, work: Path, students: int) -> bool:
    jobs = len(os.sched_getaffinity(0))
    folder = spec(work / "class-spec", 'cases = "tests"')
    for number in range(5):
        write(folder / f"tests/{number}.in", f"{number} 10\n")
        write(folder / f"tests/{number}.out", f"{number + 10}\n")
    sources = [write(work / f"class/s{number}.c", f"{SUM}int serial{number};\n") for number in range(students)]
    run(ttygrade, "check", folder, sources[0])
    results = (work / f"results{number}" for number in range(3))

    def grade() -> None:
        run(ttygrade, "grade", folder, work / "class", "--out", next(results), "--jobs", jobs)

    def compile_all() -> None:
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(lambda source: run("gcc", source, "-o", work / f"{source.stem}.out"), sources))

    ours, plain = side_by_side([grade, compile_all], rounds=3)
    with (work / "results0/grades.csv").open(encoding="utf-8-sig") as sheet:
        assert [float(line["score"]) for line in csv.DictReader(sheet)] == [1] * students
    return row(f"grade {students} C programs, 5 cases each", ours, f"gcc on all, {jobs} jobs", plain, 1.5)


def generated(ttygrade: str, work: Path) -> bool:
    source = write(work / "sum.c", SUM)
    specs = [
        spec(work / f"runs{runs}", f'generated = {{ script = "inputs.lua", runs = {runs} }}')
        for runs in (1, 1 + GENERATED)
    ]
    few, many = side_by_side([partial(run, ttygrade, "check", folder, source) for folder in specs], rounds=5)
    each = (many - few) / GENERATED
    return held(f"one generated input, the model's run included: {duration(each)}; target 3 ms", each < 3e-3)


def calls(ttygrade: str, work: Path) -> bool:
    """Counts every start of the compiler, the link included."""
    listed = ", ".join(f"{{ call = 'add({number}, 1)', returns = {number + 1} }}" for number in range(CALLS))
    command = [ttygrade, "-v", "check", spec(work / "calls", f"calls = [{listed}]"), write(work / "add.c", SUM)]
    run(command[0], *command[2:])
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    starts = sum("program=" in line and "args=" in line and " build " in line for line in log.splitlines())
    taken = duration(seconds(partial(run, command[0], *command[2:])))
    return held(f"{CALLS} calls: {taken}, {starts} starts of the compiler; target 3", 1 <= starts <= 3)


def peak_megabytes(*words: object) -> float:
    process = subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_maxrss / 1024


def large_case(ttygrade: str, work: Path) -> bool:
    """The answer has trailing spaces, so that every line is really compared."""
    folder = spec(work / "large", 'cases = "tests"')
    (folder / "tests").mkdir()
    for name, line in (("1.in", "123456789\n"), ("1.out", "123456789 \n")):
        with (folder / "tests" / name).open("w") as file:
            file.writelines(line for _ in range(LARGE_MB * 100_000))
    small = peak_megabytes(ttygrade, "check", spec(work / "small", ONE_CASE), write(work / "sum.c", SUM))
    large = peak_megabytes(ttygrade, "check", folder, write(work / "copy.c", COPY))
    most = 10 * LARGE_MB
    return held(f"a case of {LARGE_MB} MB: {large:.0f} MB at the peak, {small:.0f} MB without; target {most} MB", large < most)


if __name__ == "__main__":
    size = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    with tempfile.TemporaryDirectory() as scratch:
        benches = (partial(whole_class, students=size), generated, calls, large_case)
        sys.exit(0 if all([bench(sys.argv[1], Path(scratch)) for bench in benches]) else 1)
