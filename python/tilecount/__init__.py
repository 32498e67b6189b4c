"""Counts the tilings of a board by squares, polyominoes and other polyforms, exactly.

>>> count("8x8", tiles="domino")
12988816

A board is a name or a size as text, a `(rows, cols)` pair, a `Path`, a drawing (text with line breaks, or a list of
strings), or an array in which 0 is free and 1 is covered.

The keywords are the options of the `tilecount` command, with `_` for `-`:

    Tiles    squares, cubes, triangles, tiles, tile_file, pieces, orient
    Board    remove, optional, place, wrap, lattice, free, threshold, cell, read_as, problem
    Rules    pack, rule, apart, dominate, weight, symmetric
    Limits   threads, memory, timeout; and progress, a function that is given the fraction done

Bad input is a `ValueError`, and a limit a `MemoryError` or a `TimeoutError`. Remarks on the input are warnings of the
class `Note`. Every call releases the GIL, and stops at Ctrl-C.
"""

from . import _native
from ._counting import Estimate, Recurrence, count, estimate, recurrence
from ._errors import Note, SizeError
from ._exact import Count
from ._growth import Growth, growth
from ._heat import HeatMap, Placement, heat
from ._mazes import flood, shortest_path
from ._tables import compare, sweep
from ._tilings import Piece, Tiling, compose, sample, solve, tilings

__version__: str = _native.VERSION

__all__ = [
    "Count",
    "Estimate",
    "Growth",
    "HeatMap",
    "Note",
    "Piece",
    "Placement",
    "Recurrence",
    "SizeError",
    "Tiling",
    "compare",
    "compose",
    "count",
    "estimate",
    "flood",
    "growth",
    "heat",
    "recurrence",
    "sample",
    "shortest_path",
    "solve",
    "sweep",
    "tilings",
]
