#!/usr/bin/env python3
"""Time small counts from Python, beside the same counts in Rust. Run it where the package is installed.

Rust's time is the best that `compare` finds for the count alone, so reading the arguments goes to Python's account.
"""

import statistics
import timeit
from functools import partial

import tilecount

CALLS = 5000
MICROSECONDS = 1e6
WORK = [("2x2", "domino"), ("8x8", "domino"), ("7x7", "1x1,2x2,3x3,4x4")]


def main() -> None:
    print("board  tiles            Rust, us  Python, us  more, us")
    for board, tiles in WORK:
        (timing,) = tilecount.compare(board, tiles=tiles, engines="auto")
        count = partial(tilecount.count, board, tiles=tiles)
        assert count() == timing["count"]
        rust = timing["seconds"] * MICROSECONDS
        python = statistics.median(timeit.repeat(count, number=1, repeat=CALLS)) * MICROSECONDS
        print(f"{board:6} {tiles:16} {rust:8.0f}  {python:10.0f}  {python - rust:8.0f}")


if __name__ == "__main__":
    main()
