#!/usr/bin/env python3
"""Time `tilecount maze` beside OpenCV's floodFill, and check that they write the same bytes.

Each reads a file, paints it and writes it. OpenCV is timed inside Python, and tilecount as a whole process.
"""

import argparse
import filecmp
import random
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import environment

FREE, START, PAINT = b" *#"


def walls(side: int) -> bytearray:
    return bytearray((b"X" * side + b"\n") * side)


def perfect(side: int) -> bytearray:
    """Make a maze that is a random depth-first tree on the cells with odd coordinates."""
    maze, line, choose = walls(side), side + 1, random.Random(1).choice
    unseen = {row * line + col for row in range(1, side, 2) for col in range(1, side, 2)} - {line + 1}
    trail = [line + 1]
    while trail:
        here = trail[-1]
        if ahead := [cell for cell in (here - 2, here + 2, here - 2 * line, here + 2 * line) if cell in unseen]:
            cell = choose(ahead)
            maze[cell] = maze[(here + cell) // 2] = FREE
            unseen.remove(cell)
            trail.append(cell)
        else:
            trail.pop()
    return maze


def snake(side: int) -> bytearray:
    maze, line = walls(side), side + 1
    for col in range(1, side - 1):
        if col % 2:
            maze[line + col : (side - 1) * line : line] = b" " * (side - 2)
        else:
            maze[(side - 2 if col % 4 else 1) * line + col] = FREE
    return maze


def rooms(side: int) -> bytearray:
    maze, line = walls(side), side + 1
    for row in range(1, side - 1):
        tile = {0: b"XX " + b"X" * 37, 3: b" " * 40}.get(row % 40, b" " * 39 + b"X")
        maze[row * line + 1 : row * line + side - 1] = (tile * (side // 40 + 1))[: side - 2]
    return maze


def by_opencv(source: Path, target: Path) -> None:
    import cv2
    import numpy

    text = bytearray(source.read_bytes())
    line, start = text.index(b"\n") + 1, text.index(START)
    text[start] = FREE
    image = numpy.frombuffer(text, numpy.uint8).reshape(-1, line)
    cv2.floodFill(image, None, (start % line, start // line), (PAINT,), flags=4)
    target.write_bytes(text)


def by_tilecount(source: Path, target: Path) -> None:
    subprocess.run(["tilecount", "maze", source, "-o", target], check=True)


def best_time(paint: Callable[[Path, Path], None], source: Path, target: Path) -> float:
    fresh = partial(target.unlink, missing_ok=True)
    return min(timeit.repeat(partial(paint, source, target), fresh, time.perf_counter, repeat=7, number=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=4001, help="the side of each maze, made odd (default: 4001)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the mazes in this folder")
    args = parser.parse_args()
    environment.require("opencv-python-headless==5.1.0.95")
    side = args.side | 1
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours.txt"), Path(scratch, "theirs.txt")
        for make in perfect, snake, rooms:
            maze, source = make(side), Path(args.keep or scratch, f"{make.__name__}.txt")
            maze[side + 2] = START
            source.write_bytes(maze)
            our_time, their_time = best_time(by_tilecount, source, ours), best_time(by_opencv, source, theirs)
            if not filecmp.cmp(ours, theirs, shallow=False):
                sys.exit(f"{make.__name__}: the two outputs differ")
            ratio = their_time / our_time
            print(f"{make.__name__}: tilecount {our_time:.3f} s, OpenCV {their_time:.3f} s ({ratio:.1f}x)", flush=True)


if __name__ == "__main__":
    main()
