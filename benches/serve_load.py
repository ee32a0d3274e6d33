#!/usr/bin/env python3
"""Deadline night for `ttygrade serve`, on loopback.

Uploads arrive at random times within the window, each from its own client, and a tenth of them hang
or flood. Meanwhile the first page is fetched five times a second. Exits 1 if an upload got neither
its own right report nor a clear "try again", or if the server grew past 300 MB.
"""

import argparse
import collections
import concurrent.futures
import json
import pathlib
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request

MEMORY_LIMIT_MB = 300
SPEC = """format = 1
name = "double"
title = "Double a number"
languages = ["c"]
criteria = [{ id = "sample", title = "The sample", points = 10, transcripts = ["sample"] }]
"""
PROGRAM = """#include <stdio.h>
int main(void) { int n; printf("Number? "); scanf("%%d", &n); %s }
"""
# What each kind of program does after reading, its score, and the verdict of `completes`.
KINDS = {
    "right": ('printf("%d\\n", n * 2);', 10, "pass"),
    "wrong": ('printf("%d\\n", n + 2);', 0, "pass"),
    "hangs": ("for (;;);", 0, "fail"),
    "floods": ('for (;;) puts("again");', 0, "fail"),
}
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def kind_of(number):
    if number % 10 == 9:
        return "hangs" if number % 20 == 9 else "floods"
    return "wrong" if number % 3 == 0 else "right"


def upload(url, number, at):
    """Sends one upload at the given time. Returns what came of it, and how long that took."""
    time.sleep(max(0, at - time.monotonic()))
    statements, score, completes = KINDS[kind_of(number)]
    name = f"student{number}.c"
    part = '--part\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n{}\r\n'.format
    source = f"// {name}\n" + PROGRAM % statements
    body = part("client", "", number) + part("file", f'; filename="{name}"', source) + "--part--\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=part"}
    request = urllib.request.Request(url + "check?format=json", body.encode(), headers)
    started = time.monotonic()
    try:
        with OPENER.open(request, timeout=1800) as answer:
            report = json.load(answer)
        statuses = {criterion["id"]: criterion["status"] for criterion in report["criteria"]}
        if report["build"]["files"] != [name]:
            outcome = "another's report"
        elif (report["score"], statuses["completes"]) != (score, completes):
            outcome = "wrong report"
        else:
            outcome = "right report"
    except urllib.error.HTTPError as refusal:
        clear = refusal.code in (429, 503) and "Retry-After" in refusal.headers
        outcome = "try again" if clear else f"status {refusal.code}"
    except OSError as error:
        outcome = f"no answer ({error})"
    return outcome, time.monotonic() - started


def page_milliseconds(url):
    time.sleep(0.2)
    started = time.monotonic()
    with OPENER.open(url, timeout=60) as page:
        page.read()
    return 1000 * (time.monotonic() - started)


def measure(url, uploads, window):
    idle = [page_milliseconds(url) for _ in range(10)]
    chance, start, loaded = random.Random(1), time.monotonic(), []
    with concurrent.futures.ThreadPoolExecutor(uploads) as clients:
        sent = [clients.submit(upload, url, n, start + chance.uniform(0, window)) for n in range(uploads)]
        while not all(one.done() for one in sent):
            loaded.append(page_milliseconds(url))
    outcomes, waits = zip(*(one.result() for one in sent))
    print(f"{uploads} uploads within {window} s, all answered after {time.monotonic() - start:.0f} s")
    print(f"wait for a report: median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s")
    calm, busy = statistics.median(idle), statistics.median(loaded)
    print(f"first page: median {calm:.1f} ms idle, {busy:.1f} ms under load ({busy / calm:.1f} times), slowest {max(loaded):.0f} ms")
    return collections.Counter(outcomes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the ttygrade executable")
    parser.add_argument("--uploads", type=int, default=300)
    parser.add_argument("--window", type=float, default=60, help="seconds")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        spec = pathlib.Path(scratch, "spec")
        (spec / "transcripts").mkdir(parents=True)
        (spec / "spec.toml").write_text(SPEC)
        (spec / "transcripts/sample.txt").write_text("Number? [[4]]\n8\n")
        command = [arguments.binary, "serve", spec, "--listen=0", f"--data={scratch}/data"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
                threading.Thread(target=server.stderr.read, daemon=True).start()
                outcomes = measure(url, arguments.uploads, arguments.window)
                status = pathlib.Path(f"/proc/{server.pid}/status").read_text()
            finally:
                server.terminate()

    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
    print(f"server's peak memory: {peak:.0f} MB")
    for outcome, count in outcomes.most_common():
        print(f"{count:5} {outcome}")
    return int(peak >= MEMORY_LIMIT_MB or not set(outcomes) <= {"right report", "try again"})


if __name__ == "__main__":
    sys.exit(main())
