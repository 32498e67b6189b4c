#!/usr/bin/env python3
"""Race `--engine auto` against every engine by name, on seeded questions of many kinds.

`auto` must take at most 3 times as long as the best of them, plus 50 ms. So each engine gets just the time in which it
would prove that wrong. The questions that `auto` loses are printed, and any wrong count ends the run.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ENGINES = ["split", "memo", "tree", "search", "backtrack", "recurrence", "determinant"]
FACTOR, ALLOWANCE = 3, 0.05

# Each set of tiles comes with about the bits that a state of a scan has for each cell across.
SQUARE_TILES = [
    ("--squares 1,2", 0.7),
    ("--squares 1..3", 0.95),
    ("--squares all", 1.2),
    ("--tiles domino", 0.9),
    ("--tiles monomino,domino", 1.0),
    ("--tiles domino,2x2", 1.0),
    ("--tiles domino,L3", 1.2),
    ("--tiles monomino,L3", 1.1),
    ("--tiles monomino,I3", 1.6),
    ("--tiles trominoes,monomino", 1.6),
    ("--tiles trominoes", 1.5),
    ("--tiles T4 --pack", 1.7),
    ("--tiles L4,domino", 1.9),
    ("--tiles tetrominoes", 2.0),
    ("--tiles pentominoes,monomino", 2.9),
    ("--tiles rectangles", 1.0),
]
# Each question comes with the factor by which it multiplies those bits, and the bits that it adds.
QUESTIONS = [
    ("", 1.0, 2),
    ("--mod 1000000007", 1.0, 0),
    ("--mod 2^61-1", 1.0, 1),
    ("--by total --mod 1000000007", 1.0, 6),
    ("--fewest", 1.0, 3),
    ("--sum total", 1.0, 3),
    ("--distinct", 1.0, 2),
    ("--weight total=3", 1.0, 3),
    ("--rule tatami", 1.0, 2),
    ("--rule fault-free", 1.8, 2),
    ("--wrap cylinder --mod 998244353", 1.0, 2),
    ("--wrap torus", 2.0, 2),
    ("--wrap mobius --mod 998244353", 2.0, 0),
]
SOLID_TILES = [("1x1x2", 1.0), ("1x1x1,1x1x2", 1.0), ("1x1x1,2x2x2", 0.6), ("tricubes", 1.5), ("tetracubes", 2.0)]
PLANE_TILES = [("hex", "monohex,dihex", 1.0), ("hex", "3-hexes", 1.6), ("triangle", "moniamond,lozenge", 1.0)]
# Each pair is a small tile and a large one, with the area of the large one and the bits.
SUPPLIED_TILES = [("1x1", "2x2", 4, 0.7), ("1x1", "1x2", 2, 1.0), ("1x2", "L3", 3, 1.2)]
BOXES = [
    "5x12 --tiles pentominoes:1",
    "4x15 --tiles pentominoes:1",
    "7x7 --tiles pentominoes:0..1,tetrominoes:0..1",
    "4x10 --tiles tetrominoes:2",
    "6x10 --tiles tetrominoes:3",
    "3x3x3 --tiles soma:1",
    "2x3x10 --tiles pentominoes:1",
    "2x4x4 --tiles tetracubes:1",
    "30x30 --squares 1..29:0..1",
    "33x32 --squares 1..18:0..1",
    "15x15 --squares 1..5:0..5",
    "12x12 --squares 1..6:0..4",
]

IsFree = Callable[[int, int], bool]


@dataclass
class Timing:
    engine: str
    seconds: float
    answer: object


class Questions:
    """Makes questions whose scans have from 2^12 to 2^21 states, if they go the narrow way."""

    def __init__(self, seed: int, folder: Path) -> None:
        self.random = random.Random(seed)
        self.folder = folder

    def any(self) -> str:
        kinds = [self.rectangle, self.shape, self.lattice, self.supply, self.box, self.strip]
        return self.random.choices(kinds, weights=[6, 8, 2, 2, 1, 1])[0]()

    def width(self, bits_per_cell: float, more_bits: float = 0) -> int:
        return max(2, round((self.random.uniform(12, 21) - more_bits) / bits_per_cell))

    def tiles_and_width(self, questions: list[tuple[str, float, int]]) -> tuple[str, int]:
        tiles, bits = self.random.choice(SQUARE_TILES)
        question, factor, more_bits = self.random.choice(questions)
        if "--pack" in tiles and "--rule" in question:
            question = "--most"
        return f"{tiles} {question}", self.width(bits * factor, more_bits)

    def rectangle(self) -> str:
        options, width = self.tiles_and_width(QUESTIONS)
        return f"{self.random.choice([width, width + 1, 2 * width, 36])}x{width} {options}"

    def shape(self) -> str:
        options, width = self.tiles_and_width([it for it in QUESTIONS if "--wrap" not in it[0]])
        side, is_free = self.random.choice([self.holes, self.corner, self.frame, self.ring, self.diamond])(width)
        path = self.folder / f"{self.random.getrandbits(32):08x}.txt"
        rows = ("".join("." if is_free(row, col) else "#" for col in range(side)) for row in range(side))
        path.write_text("\n".join(rows) + "\n")
        return f"{path} {options}"

    def holes(self, width: int) -> tuple[int, IsFree]:
        share = self.random.choice([0.01, 0.05, 0.15, 0.3])
        return round(width * (1 + 3 * share)), lambda _row, _col: self.random.random() > share

    def corner(self, width: int) -> tuple[int, IsFree]:
        return round(width * self.random.choice([1.2, 2, 4])), lambda row, col: min(row, col) < 0.8 * width

    def frame(self, width: int) -> tuple[int, IsFree]:
        side = round(width * self.random.choice([1.2, 2, 4]))
        return side, lambda row, col: min(row, col, side - 1 - row, side - 1 - col) < 0.4 * width

    def ring(self, width: int) -> tuple[int, IsFree]:
        radius, thickness = width, self.random.choice([0.3, 0.4]) * width
        return 2 * radius, lambda row, col: 0 < radius - math.hypot(row + 0.5 - radius, col + 0.5 - radius) < thickness

    def diamond(self, width: int) -> tuple[int, IsFree]:
        half = round(width * self.random.choice([0.5, 0.7]))
        return 2 * half, lambda row, col: abs(row + 0.5 - half) + abs(col + 0.5 - half) <= half

    def lattice(self) -> str:
        modulus = self.random.choice(["", "--mod 1000000007"])
        if self.random.random() < 0.5:
            tiles, bits = self.random.choice(SOLID_TILES)
            depth = self.random.randint(2, 3)
            width = max(2, self.width(bits) // depth)
            return f"{self.random.choice([width, 4, 12])}x{width}x{depth} --tiles {tiles} {modulus}"
        lattice, tiles, bits = self.random.choice(PLANE_TILES)
        width = self.width(bits, 1)
        board = self.random.choice([f"{width}x{width}", f"hexagon:{width // 2}", f"triangle:{width}"])
        return f"{board} --lattice {lattice} --tiles {tiles} {modulus}"

    def supply(self) -> str:
        small, large, area, bits = self.random.choice(SUPPLIED_TILES)
        width = self.width(bits, 3)
        most = width * width // area
        copies = self.random.choice([2, most // 8 * 2, most // 4 * 2, most - most % 2 - 4])
        supply = self.random.choice([f"{copies}", f"0..{copies}"])
        return f"{width}x{width} --tiles {small},{large}:{supply} {self.random.choice(['', '--mod 1000000007'])}"

    def box(self) -> str:
        return self.random.choice(BOXES)

    def strip(self) -> str:
        tiles, bits = self.random.choice([it for it in SQUARE_TILES if "all" not in it[0] and "rect" not in it[0]])
        width = max(2, round(self.random.uniform(3, 9) / bits))
        length = self.random.choice([600, 6000, 60000])
        twist = self.random.choice(["", "--remove 1,1", "--wrap cylinder", "--distinct"])
        size = self.random.choice([f"{length}x{width}", f"{width}x{length}"])
        return f"{size} {tiles} {twist} --mod 1000000007"


def count(program: str, question: str, engine: str, limit: float) -> Timing | None:
    """Time one count as the program itself does. It gives None after a limit, or an objection to the engine."""
    command = [program, "count", *question.split(), "--engine", engine, "--timeout", f"{limit:.3f}", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 3 or (done.returncode == 2 and engine != "auto"):
        return None
    if done.returncode != 0:
        sys.exit(f"{question} --engine {engine}: {done.stderr}")
    result = json.loads(done.stdout)
    return Timing(result["engine"], result["seconds"], (result["count"], result.get("by")))


def loss(program: str, question: str, limit: float) -> str | None:
    """Say how `auto` loses on this question, if it does."""
    auto = count(program, question, "auto", limit)
    to_beat = ((auto.seconds if auto else limit) - ALLOWANCE) / FACTOR
    if to_beat < 0.001:
        return None
    finished = [it for engine in ENGINES if (it := count(program, question, engine, to_beat))]
    if auto and any(it.answer != auto.answer for it in finished):
        sys.exit(f"{question}: the engines disagree")
    best = min(finished, key=lambda it: it.seconds, default=None)
    if not best or best.seconds >= to_beat:
        return None
    ours = f"{auto.engine} {auto.seconds:.2f} s" if auto else "no answer"
    return f"{question}: auto {ours}, {best.engine} {best.seconds:.3f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="tilecount")
    parser.add_argument("--questions", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=3, help="the seconds that auto is given")
    parser.add_argument("--boards", type=Path, help="keep the drawn boards in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        questions = Questions(arguments.seed, arguments.boards or Path(scratch))
        losses = 0
        for _ in range(arguments.questions):
            if lost := loss(arguments.program, questions.any(), arguments.limit):
                print(lost, flush=True)
                losses += 1
    print(f"auto is within {FACTOR} times and 50 ms on {arguments.questions - losses} of {arguments.questions}")


if __name__ == "__main__":
    main()
