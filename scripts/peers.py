#!/usr/bin/env python3
"""Time tilecount beside Graphillion, OxiDD, FLINT and xcover, and check that they agree.

With the 1x1 square among the tiles, a tiling is a set of larger squares that do not overlap. That is the smallest
encoding for a decision diagram. FLINT gets the determinant that counts domino tilings. xcover gets the piece
puzzles of puzzles.py. The peers are timed inside Python, and tilecount as a whole process.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import environment
import puzzles


@dataclass
class Case:
    side: int
    largest: int

    def clashes(self) -> list[list[int]]:
        """List, for each placement of a larger square in row-major order, the later ones that overlap it."""
        sizes, cells = range(2, self.largest + 1), range(self.side)
        spots = [(r, c, s) for r in cells for c in cells for s in sizes if max(r, c) + s <= self.side]
        return [
            [j for j, (y, x, t) in enumerate(spots) if j > i and y < r + s and c - t < x < c + s]
            for i, (r, c, s) in enumerate(spots)
        ]


def by_tilecount(side: int, *tiles: str) -> Callable[[], int]:
    command = ["tilecount", "count", f"{side}x{side}", *tiles]
    return lambda: int(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def by_graphillion(case: Case) -> Callable[[], int]:
    from graphillion import setset

    clashes = case.clashes()
    setset.set_universe(list(range(1, len(clashes) + 1)))
    pairs = [{i + 1, j + 1} for i, later in enumerate(clashes) for j in later]
    return lambda: int(setset({}).non_supersets(setset(pairs)).len())


def by_oxidd(case: Case) -> Callable[[], int]:
    from oxidd.bdd import BDDManager

    clashes, manager = case.clashes(), BDDManager(1 << 27, 1 << 22, 2)
    manager.add_vars(len(clashes))

    def count() -> int:
        # The diagram is built from the last variable up, so that each step works near the root.
        allowed = manager.true()
        for i, later in reversed(list(enumerate(clashes))):
            vacant = manager.true()
            for j in reversed(later):
                vacant &= manager.not_var(j)
            allowed = manager.var(i).ite(allowed & vacant, allowed)
        return int(allowed.sat_count(len(clashes)))

    return count


def dominoes_by_flint(side: int) -> Callable[[], int]:
    """Set up Kasteleyn's matrix of a square of even side. The vertical edges of every other column are negative."""
    from flint import fmpz_mat

    def number(row: int, col: int) -> int:
        return (row * side + col) // 2

    matrix = fmpz_mat(side * side // 2, side * side // 2)
    for row in range(side):
        for col in range(row % 2, side, 2):
            for y, x in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
                if 0 <= y < side and 0 <= x < side:
                    matrix[number(row, col), number(y, x)] = -1 if x == col and col % 2 else 1
    return lambda: abs(int(matrix.det()))


def timed(count: Callable[[], int]) -> tuple[int, float]:
    started = time.perf_counter()
    return count(), time.perf_counter() - started


def compare(work: str, ours: tuple[int, float], peers: dict[str, Callable[[], Callable[[], int]]]) -> None:
    expected, our_seconds = ours
    line = f"{work}: tilecount {our_seconds:.3f} s"
    for name, prepare in peers.items():
        count, seconds = timed(prepare())
        if count != expected:
            sys.exit(f"{work}: {name} counts {count}, and tilecount {expected}")
        line += f", {name} {seconds:.3f} s ({seconds / our_seconds:.1f}x)"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="use boards that take no time")
    is_small = parser.parse_args().small
    environment.require("graphillion==2.1", "oxidd==0.13.0", "python-flint==0.9.0", "xcover==0.2.6")
    cases = [Case(8, 2), Case(6, 6)] if is_small else [Case(22, 2), Case(16, 3), Case(14, 14)]
    side = 16 if is_small else 56
    # tilecount runs first, since starting a process is slow once the peers hold their memory.
    results = [timed(by_tilecount(case.side, "--squares", f"1..{case.largest}")) for case in cases]
    dominoes = timed(by_tilecount(side, "--tiles", "domino"))
    puzzles.compare(puzzles.SMALL if is_small else puzzles.LARGE)
    compare(f"{side}x{side} dominoes", dominoes, {"FLINT": partial(dominoes_by_flint, side)})
    for case, ours in zip(cases, results, strict=True):
        work = f"{case.side}x{case.side} squares 1..{case.largest}"
        compare(work, ours, {"Graphillion": partial(by_graphillion, case), "OxiDD": partial(by_oxidd, case)})


if __name__ == "__main__":
    main()
