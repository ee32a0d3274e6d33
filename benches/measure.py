"""What the benchmarks share: timing side by side, and rows that hold a ratio against its target."""

import statistics
import subprocess
import time
from collections.abc import Callable, Sequence

Work = Callable[[], object]


def run(*words: object) -> None:
    subprocess.run([str(word) for word in words], check=True, stdout=subprocess.DEVNULL)


def seconds(work: Work) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def side_by_side(works: Sequence[Work], rounds: int) -> list[float]:
    """The median time of each. They take turns, so that all meet the same noise."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]


def duration(time_taken: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if time_taken >= size:
            return f"{time_taken / size:.3g} {unit}"
    return f"{time_taken / 1e-6:.3g} µs"


def row(work: str, ours: float, peer: str, theirs: float, most: float | None) -> bool:
    """Prints our time against a peer's. Returns whether it is at most `most` times as long."""
    is_met = most is None or ours / theirs <= most

    def worded(ratio: float) -> str:
        return f"{ratio:.2f} times as long" if ratio >= 1 else f"{1 / ratio:.1f} times faster"

    target = "" if most is None else f"; target {worded(most)}: {'met' if is_met else 'MISSED'}"
    print(f"{work}: {duration(ours)}; {peer}: {duration(theirs)}; {worded(ours / theirs)}{target}", flush=True)
    return is_met
