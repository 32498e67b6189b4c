#!/usr/bin/env python3
"""Time tilecount beside Graphillion and OxiDD, and check that all three agree.

With the 1x1 square among the tiles, a tiling is a set of larger squares that do not overlap. That is the smallest
encoding for a decision diagram. The peers are timed inside Python, and tilecount as a whole process.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import environment


@dataclass
class Case:
    side: int
    largest: int

    def clashes(self) -> list[list[int]]:
        """For each placement of a larger square, in row-major order, the later ones that overlap it."""
        sizes, cells = range(2, self.largest + 1), range(self.side)
        spots = [(r, c, s) for r in cells for c in cells for s in sizes if max(r, c) + s <= self.side]
        return [
            [j for j, (y, x, t) in enumerate(spots) if j > i and y < r + s and c - t < x < c + s]
            for i, (r, c, s) in enumerate(spots)
        ]


def by_tilecount(case: Case) -> Callable[[], int]:
    command = ["tilecount", "count", f"{case.side}x{case.side}", "--squares", f"1..{case.largest}"]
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
        # From the last variable up, so that each step works near the root.
        allowed = manager.true()
        for i, later in reversed(list(enumerate(clashes))):
            vacant = manager.true()
            for j in reversed(later):
                vacant &= manager.not_var(j)
            allowed = manager.var(i).ite(allowed & vacant, allowed)
        return int(allowed.sat_count(len(clashes)))

    return count


def timed(count: Callable[[], int]) -> tuple[int, float]:
    started = time.perf_counter()
    return count(), time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="use boards that take no time")
    is_small = parser.parse_args().small
    environment.require("graphillion==2.1", "oxidd==0.13.0")
    cases = [Case(8, 2), Case(6, 6)] if is_small else [Case(22, 2), Case(16, 3), Case(14, 14)]
    # First, since starting a process is slow once the peers hold their memory.
    results = [timed(by_tilecount(case)) for case in cases]
    for case, (expected, ours) in zip(cases, results, strict=True):
        line = f"{case.side}x{case.side} squares 1..{case.largest}: tilecount {ours:.3f} s"
        for name, prepare in [("Graphillion", by_graphillion), ("OxiDD", by_oxidd)]:
            count, theirs = timed(prepare(case))
            if count != expected:
                sys.exit(f"{case}: {name} counts {count}, and tilecount {expected}")
            line += f", {name} {theirs:.3f} s ({theirs / ours:.1f}x)"
        print(line, flush=True)


if __name__ == "__main__":
    main()
