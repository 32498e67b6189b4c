"""Boards, shapes and mazes that are held in memory, as the files that the library reads."""

import math
from collections.abc import Sequence
from numbers import Number
from typing import Any

LAYER_BREAK = b"--\n"
NO_GRID = (
    "give text, a (rows, cols) tuple, a Path, a list of strings, or an array of 2 dimensions; of 3 dimensions for cubes"
)
HAS_NAN = "the array has a NaN; fill it in with 0 or 1"


def is_solid(grid: Any) -> bool:
    """Whether it is a list of layers."""
    if hasattr(grid, "ndim"):
        return bool(grid.ndim == 3)
    return _is_list(grid) and _is_list(grid[0]) and (_is_list(grid[0][0]) or _is_drawn_row(grid[0][0]))


def contents(grid: Any, *, keeps_values: bool) -> bytes:
    """A number other than 0 becomes `#`, unless the values are to be kept for `free` to choose from."""
    if hasattr(grid, "__array__"):
        return _of_array(grid, keeps_values)
    if not isinstance(grid, Sequence):
        raise TypeError(f"{NO_GRID}; not {type(grid).__name__}")
    if is_solid(grid):
        return LAYER_BREAK.join(contents(layer, keeps_values=keeps_values) for layer in grid)
    if all(isinstance(row, str) for row in grid):
        return "".join(row.rstrip("\r\n") + "\n" for row in grid).encode()
    if not all(_is_list(row) for row in grid):
        raise ValueError(NO_GRID)
    if len({len(row) for row in grid}) > 1:
        raise ValueError("the array's rows must be equally long")
    return "".join(_line(row, keeps_values) + "\n" for row in grid).encode()


def _is_list(value: Any) -> bool:
    is_array = getattr(value, "ndim", 0) > 0
    return (is_array or isinstance(value, list | tuple)) and len(value) > 0


def _is_drawn_row(value: Any) -> bool:
    return isinstance(value, str) and len(value) > 1 and not value.strip(".#Xx ")


def _line(row: Any, keeps_values: bool) -> str:
    cells = row.tolist() if hasattr(row, "tolist") else row
    if all(isinstance(cell, str) and len(cell) == 1 for cell in cells):
        return "".join(cells)
    if keeps_values or all(isinstance(cell, str) for cell in cells):
        return ",".join(map(str, cells))
    return "".join(map(_mark, cells))


def _mark(cell: Any) -> str:
    # NumPy's own bool is no Number.
    if not isinstance(cell, Number) and not hasattr(cell, "dtype"):
        raise ValueError(f"the array has {cell!r} among its numbers")
    if math.isnan(abs(cell)):
        raise ValueError(HAS_NAN)
    return "#" if cell else "."


def _of_array(grid: Any, keeps_values: bool) -> bytes:
    """Without a loop over the cells, where they are numbers."""
    import numpy

    if numpy.ma.is_masked(grid):
        raise ValueError("the array has masked cells; fill them in with 0 or 1")
    array = numpy.asarray(grid)
    if array.ndim != 2 or keeps_values or array.dtype.kind not in "biuf":
        return contents(array.tolist(), keeps_values=keeps_values)
    if numpy.isnan(array).any():
        raise ValueError(HAS_NAN)
    rows, cols = array.shape
    marks = numpy.full((rows, cols + 1), ord("\n"), dtype=numpy.uint8)
    marks[:, :cols] = numpy.where(array != 0, numpy.uint8(ord("#")), numpy.uint8(ord(".")))
    return marks.tobytes()
