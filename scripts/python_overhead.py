#!/usr/bin/env python3
"""Time small counts from Python, beside the same counts in Rust. Run it where the package is installed.

Rust's time is that of the count alone, from `compare`, so reading the arguments goes to Python's account.
The two take turns. Each turn gives a best time, and the table has the medians of those.
"""

import statistics
import timeit
from functools import partial

import tilecount

TURNS = 9
CALLS_PER_TURN = 500
MICROSECONDS = 1e6
WORK = [("2x2", "domino"), ("8x8", "domino"), ("7x7", "1x1,2x2,3x3,4x4")]


def main() -> None:
    print("board  tiles            Rust, us  Python, us  more, us")
    for board, tiles in WORK:
        count = partial(tilecount.count, board, tiles=tiles)
        in_rust, in_python = [], []
        for _ in range(TURNS):
            (timing,) = tilecount.compare(board, tiles=tiles, engines="auto")
            assert timing["count"] == count()
            in_rust.append(timing["seconds"])
            in_python.append(min(timeit.repeat(count, number=1, repeat=CALLS_PER_TURN)))
        rust, python = (statistics.median(times) * MICROSECONDS for times in (in_rust, in_python))
        print(f"{board:6} {tiles:16} {rust:8.0f}  {python:10.0f}  {python - rust:8.0f}")


if __name__ == "__main__":
    main()
