"""Plays through a Python driver. Arguments: the driver, the game, games, turns."""

import sys


def with_pexpect(program: str, turns: int) -> None:
    import pexpect

    child = pexpect.spawn(program, [str(turns)])
    child.delaybeforesend = child.delayafterread = None
    child.ptyproc.delayafterclose = child.ptyproc.delayafterterminate = 0
    for _ in range(turns):
        child.expect_exact("Your move: ")
        child.sendline("r")
    child.expect_exact("Game over")
    child.expect(pexpect.EOF)
    child.wait()
    child.close()


def with_check50(program: str, turns: int) -> None:
    import check50

    child = check50.run(f"{program} {turns}")
    for _ in range(turns):
        child.stdout("Your move: ", regex=False).stdin("r", prompt=False)
    child.stdout("Game over", regex=False).exit(0)


if __name__ == "__main__":
    driver, game, games, prompts = sys.argv[1:]
    for _ in range(int(games)):
        {"pexpect": with_pexpect, "check50": with_check50}[driver](game, int(prompts))
