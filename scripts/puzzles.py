"""Piece puzzles, timed beside xcover, which is Knuth's dancing cells compiled by Numba.

An item is a cell or a piece, and an option is a piece in one place. xcover gets the same help from symmetry that
tilecount takes: when it counts, the X pentomino is tried in just one place of each orbit. The time to one solution is a
matter of luck, so it is the median over several seeds, each of which shuffles the options.
"""

import json
import random
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

Cell = tuple[int, int]
Cells = frozenset[Cell]
Option = list[int | Cell]

X_PENTOMINO: Cells = frozenset([(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)])
TURNS = 4
SEEDS = 9


@dataclass
class Puzzle:
    name: str
    drawing: list[str]
    tiles: str
    orient: str = "free"
    is_counted: bool = False
    is_distinct: bool = False

    def by_tilecount(self, seed: int) -> tuple[int, float]:
        """Return the count, or else the number of solutions found, and the seconds that tilecount took."""
        command = ["count"] if self.is_counted else ["solve", "--json", "--seed", str(seed)]
        command += ["-", "--tiles", self.tiles, "--orient", self.orient]
        if self.is_distinct:
            command.append("--distinct")
        started = time.perf_counter()
        output = tilecount(command, "\n".join(self.drawing))
        seconds = time.perf_counter() - started
        return int(output) if self.is_counted else len(output.splitlines()), seconds

    def by_xcover(self, seed: int) -> tuple[int, float]:
        """Return the same for xcover. No solution here is symmetric, so the distinct ones are a fixed share."""
        import xcover

        problems = self.problems()
        for options in problems.values():
            random.Random(seed).shuffle(options)
        started = time.perf_counter()
        if not self.is_counted:
            found = next(xcover.covers(problems[1]), None)
            return int(found is not None), time.perf_counter() - started
        count = sum(times for times, options in problems.items() for _ in xcover.covers(options))
        return count // (len(self.symmetries()) if self.is_distinct else 1), time.perf_counter() - started

    def seeds(self) -> range:
        return range(1 if self.is_counted else SEEDS)

    def board(self) -> Cells:
        return marked(self.drawing, ".")

    def pieces(self) -> list[Cells]:
        listed = json.loads(tilecount(["pieces", self.tiles, "--orient", self.orient, "--json"]))
        return [marked(piece["drawing"].split("/"), "#") for piece in listed["tiles"]]

    def places(self, piece: Cells) -> list[Cells]:
        board = self.board()
        shapes = {image(piece, symmetry) for symmetry in range(TURNS if self.orient == "rotate" else 2 * TURNS)}
        corners = [(row, col) for row, line in enumerate(self.drawing) for col in range(len(line))]
        moved = (frozenset((r + top, c + left) for r, c in shape) for shape in shapes for top, left in corners)
        return [cells for cells in moved if cells <= board]

    def symmetries(self) -> list[int]:
        return [symmetry for symmetry in range(2 * TURNS) if image(self.board(), symmetry) == self.board()]

    def problems(self) -> dict[int, list[Option]]:
        """Return lists of options. The key of each is the number of tilings that one of its covers stands for."""
        pieces = self.pieces()
        options: list[tuple[int, Cells]] = [(n, at) for n, piece in enumerate(pieces) for at in self.places(piece)]
        if not self.is_counted:
            return {1: [[number, *cells] for number, cells in options]}
        confined = pieces.index(X_PENTOMINO)
        others: list[Option] = [[number, *cells] for number, cells in options if number != confined]
        problems: dict[int, list[Option]] = {}
        for cells in self.places(X_PENTOMINO):
            orbit = {image(cells, symmetry, self.board()) for symmetry in self.symmetries()}
            if cells == min(orbit, key=sorted):
                problems.setdefault(len(orbit), others.copy()).append([confined, *cells])
        return problems


def tilecount(arguments: list[str], stdin: str = "") -> str:
    return subprocess.run(["tilecount", *arguments], input=stdin, check=True, stdout=subprocess.PIPE, text=True).stdout


def marked(rows: list[str], mark: str) -> Cells:
    return frozenset((row, col) for row, line in enumerate(rows) for col, found in enumerate(line) if found == mark)


def image(cells: Cells, symmetry: int, within: Cells | None = None) -> Cells:
    """Turn the cells, or flip and turn them, and shift them so that the image of `within` is at the top left."""

    def moved(some: Iterable[Cell]) -> list[Cell]:
        result = [(row, col if symmetry < TURNS else -col) for row, col in some]
        for _ in range(symmetry % TURNS):
            result = [(col, -row) for row, col in result]
        return result

    top, left = map(min, zip(*moved(within or cells), strict=True))
    return frozenset((row - top, col - left) for row, col in moved(cells))


def compare(puzzles: list[Puzzle]) -> None:
    # tilecount runs first, since starting a process is slow once Numba holds its memory.
    all_ours = [[puzzle.by_tilecount(seed) for seed in puzzle.seeds()] for puzzle in puzzles]
    with warnings.catch_warnings(action="ignore"):
        # xcover is compiled on its first use, which must not be timed.
        SMALL[0].by_xcover(0)
    for puzzle, ours in zip(puzzles, all_ours, strict=True):
        theirs = [puzzle.by_xcover(seed) for seed in puzzle.seeds()]
        if len({answer for answer, _ in ours + theirs}) > 1:
            sys.exit(f"{puzzle.name}: xcover gives {theirs}, and tilecount {ours}")
        our_seconds = statistics.median(seconds for _, seconds in ours)
        their_seconds = statistics.median(seconds for _, seconds in theirs)
        times = f"tilecount {our_seconds:.3f} s, xcover {their_seconds:.3f} s"
        print(f"{puzzle.name}: {times} ({their_seconds / our_seconds:.1f}x)", flush=True)


def rectangle(rows: int, cols: int) -> list[str]:
    return ["." * cols] * rows


SMALL = [
    Puzzle("a solution of 4x15 pentominoes", rectangle(4, 15), "pentominoes:1"),
    Puzzle("3x20 pentominoes, distinct", rectangle(3, 20), "pentominoes:1", is_counted=True, is_distinct=True),
]
PARALLELOGRAM = ["#" * row + "." * 15 + "#" * (13 - row) for row in range(14)]
STAIRCASE = ["." * row + "#" * (20 - row) for row in range(1, 21)]
LARGE = [
    Puzzle("a solution of 9x10 one-sided pentominoes", rectangle(9, 10), "pentominoes:1", orient="rotate"),
    Puzzle("a solution of the hexomino parallelogram", PARALLELOGRAM, "hexominoes:1"),
    Puzzle("a solution of the hexomino staircase", STAIRCASE, "hexominoes:1"),
    Puzzle("8x8 pentominoes and a square", rectangle(8, 8), "pentominoes:1,O4:1", is_counted=True),
    Puzzle("6x10 pentominoes, distinct", rectangle(6, 10), "pentominoes:1", is_counted=True, is_distinct=True),
]
