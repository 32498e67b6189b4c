#!/usr/bin/env python3
"""Measure how well `tilecount count` uses its threads, on full rectangles and a board with holes.

Each count is run with two threads, and as two separate counts of one thread each, side by side. The *yield* is the
work that the two threads do in a second, as a share of what the two counts do.

While one of two threads works alone, the other is idle. So twice the time of the run, less the processor time that it
used, is its *serial* time. Amdahl's law turns that into a forecast for more cores, which ignores the memory.
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HOLED_SIDE, SHARE_OF_HOLES = 30, 0.06
WORK = [
    "36x36 --squares 1,2",
    "22x22 --squares all",
    "26x26 --squares 1..3",
    "holes.txt --squares 1..3",
    "24x24 --tiles monomino,domino",
    "18x17 --tiles trominoes",
    "16x13 --tiles tetrominoes",
    "18x16 --tiles L4",
    "15x11 --tiles pentominoes",
    "12x8 --tiles hexominoes",
]


@dataclass(order=True)
class Run:
    seconds: float
    processor_seconds: float


def holed_board() -> str:
    chance = random.Random(1).random
    rows = ("".join("#" if chance() < SHARE_OF_HOLES else "." for _ in range(HOLED_SIDE)) for _ in range(HOLED_SIDE))
    return "\n".join(rows) + "\n"


def run(program: str, work: str, folder: str, copies: int, threads: int) -> Run:
    """Run some copies of a count at once. The time is their mean, and the processor time their total."""
    command = [program, "count", *work.split(), "--threads", str(threads)]
    started = time.perf_counter()
    children = [subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) for _ in range(copies)]
    total = Run(0.0, 0.0)
    for _ in children:
        _, status, usage = os.wait3(0)
        if status != 0:
            raise SystemExit(f"{work}: the count failed")
        total.seconds += (time.perf_counter() - started) / copies
        total.processor_seconds += usage.ru_utime + usage.ru_stime
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", default="tilecount", help="the program to time (default: the one on the path)")
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many runs (default: 3)")
    parser.add_argument("--cores", type=int, default=16, help="the cores to forecast for (default: 16)")
    args = parser.parse_args()
    program = os.path.abspath(args.program) if os.sep in args.program else args.program
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "holes.txt").write_text(holed_board())
        for work in WORK:
            runs = [(run(program, work, folder, 1, 2), run(program, work, folder, 2, 1)) for _ in range(args.runs)]
            shared = min(shared for shared, _ in runs)
            apart = min(apart for _, apart in runs)
            share_of_work = apart.seconds / (2 * shared.seconds)
            serial = max(0.0, 2 * shared.seconds - shared.processor_seconds) / shared.processor_seconds
            speedup = 1 / (serial + (1 - serial) / args.cores)
            print(
                f"{work:30} {shared.seconds:5.2f} s, yield {share_of_work:4.0%}, serial {serial:5.1%}, "
                f"{speedup:4.1f} times on {args.cores} cores",
                flush=True,
            )


if __name__ == "__main__":
    main()
