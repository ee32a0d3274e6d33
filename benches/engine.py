#!/usr/bin/env python3
"""The cost of one game and of one prompt, against other drivers.

Arguments: ttygrade, a Python with pexpect and check50, and the rexpect driver. Each driver's own start
is taken out, as the difference between a long session and a short one.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from measure import row, run, side_by_side

PEERS = Path(__file__).parent / "peers"
PROMPTS = 17
GAMES = 200
LONG_GAME = 20_000


def main(ttygrade: str, python: str, rexpect: str, work: Path) -> bool:
    game, bare = work / "game", work / "bare"
    run("cc", "-O1", PEERS / "game.c", "-o", game)
    run("cc", "-O2", PEERS / "bare.c", "-lutil", "-o", bare)

    def ours(games: int, turns: int) -> None:
        settings = ("--set", f"games={games}", "--set", f"turns={turns}")
        run(ttygrade, "check", PEERS / "spec", "--jobs", 1, *settings, "--", game)

    drivers = {
        "ttygrade": ours,
        "Tcl expect": partial(run, "expect", PEERS / "play.exp", game),
        "pexpect, delays off": partial(run, python, PEERS / "play.py", "pexpect", game),
        "a bare loop": partial(run, bare, game),
        "check50": partial(run, python, PEERS / "play.py", "check50", game),
        "rexpect": partial(run, rexpect, game),
    }

    def extra(names: list[str], short: tuple[int, int], long: tuple[int, int], rounds: int) -> list[float]:
        times = side_by_side([partial(drivers[name], *size) for name in names for size in (short, long)], rounds)
        return [longer - shorter for shorter, longer in zip(times[::2], times[1::2])]

    quick, slow = list(drivers)[:4], list(drivers)[4:]
    a_game = [time / GAMES for time in extra(quick, (1, PROMPTS), (1 + GAMES, PROMPTS), rounds=7)]
    a_game += [time / 2 for time in extra(slow, (1, PROMPTS), (3, PROMPTS), rounds=1)]
    targets = {"Tcl expect": 1 / 1.5, "pexpect, delays off": 1 / 1.5}
    met = [
        row(f"one {PROMPTS}-prompt game", a_game[0], name, theirs, targets.get(name))
        for name, theirs in list(zip(drivers, a_game))[1:]
    ]
    prompt, floor = (time / LONG_GAME for time in extra(["ttygrade", "a bare loop"], (1, 1), (1, 1 + LONG_GAME), rounds=7))
    return all([*met, row("one prompt in a long game", prompt, "a bare loop", floor, 1.3)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if main(*sys.argv[1:], Path(folder)) else 1)
