"""Boards, shapes and mazes that are held in memory, as the drawings that the library reads.

An array's size and cells are known, so it becomes a drawing of `.` and `#`, of which the reader has nothing to guess.
"""

import json
import math
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from numbers import Real
from typing import Any

from . import _values

LAYER_BREAK = b"--\n"
NO_GRID = "give text, a (rows, cols) tuple, a Path, a list of strings, or an array of 2 dimensions (3 for cubes)"
HAS_NAN = "the array has a NaN; fill it in with 0 or 1"
# With fewer rows, a list of numbers does not show whether it is of cells.
LEAST_ROWS_LIKE_CELLS = 4


def is_solid(grid: Any) -> bool:
    """Says whether the grid is a list of layers."""
    if hasattr(grid, "ndim"):
        return bool(grid.ndim == 3)
    return _is_list(grid) and _is_list(grid[0]) and (_is_list(grid[0][0]) or _is_drawn_row(grid[0][0]))


def is_drawing(grid: Any) -> bool:
    """Says whether the grid is made of characters, which the library then reads."""
    if hasattr(grid, "__array__"):
        array = grid.__array__()
        return array.dtype.kind in "UO" and is_drawing(array.tolist())
    if is_solid(grid):
        return all(map(is_drawing, grid))
    return isinstance(grid, Sequence) and all(isinstance(row, str) or _has_characters(row) for row in grid)


def of_drawing(grid: Any) -> bytes:
    if hasattr(grid, "__array__"):
        grid = grid.__array__().tolist()
    if is_solid(grid):
        return LAYER_BREAK.join(map(of_drawing, grid))
    return "".join("".join(row).rstrip("\r\n") + "\n" for row in grid).encode()


def of_values(grid: Any, free: Any) -> bytes:
    """The `free` values become `.`. If none are named, the grid must be of 0 and 1, and 0 does."""
    return _drawn(grid, None if free is None else _free_values(free))


def as_text(lists: Any) -> bytes:
    """Writes nested lists, tuples and dicts as a file would have them, for the reader to say what they are."""
    return _spelled(lists).encode()


def _spelled(value: Any) -> str:
    if hasattr(value, "__array__"):
        value = value.__array__().tolist()
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_spelled(str(key))}: {_spelled(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(_spelled, value)) + ")"
    if isinstance(value, list | AbstractSet):
        return "[" + ", ".join(map(_spelled, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def has_words(grid: Any) -> bool:
    """Says whether the grid is a list of rows, of which one has a word such as `Oct`."""
    rows = grid if isinstance(grid, list | tuple) and not is_solid(grid) else []
    cells = (cell for row in rows if _is_list(row) for cell in row)
    return any(isinstance(cell, str) and len(cell) > 1 for cell in cells)


def _is_list(value: Any) -> bool:
    is_array = getattr(value, "ndim", 0) > 0
    return (is_array or isinstance(value, list | tuple)) and len(value) > 0


def _is_drawn_row(value: Any) -> bool:
    return isinstance(value, str) and len(value) > 1 and not value.strip(".#Xx ")


def _has_characters(row: Any) -> bool:
    return _is_list(row) and all(isinstance(cell, str) and len(cell) == 1 for cell in row)


def looks_like_cells(grid: Any) -> bool:
    """Cells show as different pairs in tuples, or as many different pairs or triples that count up past 1."""
    if isinstance(grid, AbstractSet):
        return True
    if getattr(grid, "ndim", None) == 2 and grid.shape[1] <= 3:
        grid = grid.__array__().tolist()
    if not isinstance(grid, list) or not all(_is_list(row) and len(row) in (2, 3) for row in grid):
        return False
    numbers = [number for row in grid for number in row]
    if not all(map(_values.is_whole, numbers)) or len(set(map(tuple, grid))) < len(grid):
        return False
    are_pairs = all(isinstance(row, tuple) and len(row) == 2 for row in grid)
    counts_up = len(grid) >= LEAST_ROWS_LIKE_CELLS and max(numbers) > 1 and max(numbers) - 1 in numbers
    return are_pairs or counts_up


def _free_values(free: Any) -> list[Any]:
    """Text is a list of words, each of which stands for its number too."""
    if not isinstance(free, str):
        return _values.items(free)
    words = [word.strip() for word in free.split(",")]
    return [*words, *(number for number in map(_number, words) if number is not None)]


def _number(word: str) -> float | None:
    for parse in (int, float):
        try:
            return parse(word)
        except ValueError:
            continue
    return None


def _drawn(grid: Any, free: list[Any] | None) -> bytes:
    if hasattr(grid, "__array__"):
        return _of_array(grid, free)
    if not isinstance(grid, Sequence):
        raise TypeError(f"{NO_GRID}; not {type(grid).__name__}")
    if is_solid(grid):
        return LAYER_BREAK.join(_drawn(layer, free) for layer in grid)
    if not all(_is_list(row) for row in grid):
        raise ValueError(NO_GRID)
    if len({len(row) for row in grid}) > 1:
        raise ValueError("the array's rows must be equally long")
    return "".join("".join(_mark(cell, free) for cell in row) + "\n" for row in grid).encode()


def _mark(cell: Any, free: list[Any] | None) -> str:
    value = cell.item() if hasattr(cell, "item") else cell
    if isinstance(value, float) and math.isnan(value):
        raise ValueError(HAS_NAN)
    is_word_among_words = isinstance(value, str) and any(isinstance(other, str) for other in free or [])
    if not isinstance(value, Real) and not is_word_among_words:
        raise ValueError(f"the array has {value!r}; give numbers, or name the free words with `free`")
    if free is None and value not in (0, 1):
        raise _unknown_value(value)
    return "." if value in _or_zero(free) else "#"


def _or_zero(free: list[Any] | None) -> list[Any]:
    return [0] if free is None else free


def _unknown_value(value: Any) -> ValueError:
    """In a picture 255 is white and so free, but in a table of labels it is covered."""
    return ValueError(
        f"the array has {value!r}, which is neither 0 nor 1; compare first, as in `array < 128`, or name the free "
        "values of a board or a maze with `free`"
    )


def _of_array(grid: Any, free: list[Any] | None) -> bytes:
    """Draws an array, with no loop over its cells if they are numbers."""
    import numpy

    if numpy.ma.is_masked(grid):
        raise ValueError("the array has masked cells; fill them in with 0 or 1")
    array = numpy.asarray(grid)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        return _drawn(array.tolist(), free)
    if numpy.isnan(array).any():
        raise ValueError(HAS_NAN)
    if free is None and (unknown := (array != 0) & (array != 1)).any():
        raise _unknown_value(array.flat[unknown.argmax()].item())
    rows, cols = array.shape
    marks = numpy.full((rows, cols + 1), ord("#"), dtype=numpy.uint8)
    marks[:, cols] = ord("\n")
    for value in _or_zero(free):
        if not isinstance(value, str):
            marks[:, :cols][array == value] = ord(".")
    return marks.tobytes()
