"""A call's board and keywords, as the settings of the library's request."""

import os
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any, TypeAlias, TypeVar

from . import _grids, _native, _values
from ._keywords import Grid, Progress

T = TypeVar("T")
Source: TypeAlias = str | tuple[str, bytes]
"""A size, a name or a path; or else the name and the contents of a file in memory."""

# These keywords are no settings of a request. The function that takes one reads it with `Request.argument`.
ARGUMENTS = frozenset({"progress", "seed", "step", "engines", "copies", "outside"})


class Request:
    """The settings of one call."""

    def __init__(self, keywords: Mapping[str, Any], allowed: Any) -> None:
        """`allowed` is the TypedDict of the function's keywords."""
        self.template = _native.Template()
        self._keywords = keywords
        self._files_in_memory: list[str] = []
        for keyword, value in keywords.items():
            if keyword not in allowed.__optional_keys__:
                raise _unknown(keyword, allowed.__optional_keys__)
            # What `free` means depends on the grid.
            if value is not None and keyword != "free" and keyword not in ARGUMENTS:
                self._add(keyword, value)
        self.progress: Progress | None = self.argument("progress", _function)

    def argument(self, keyword: str, convert: Callable[[Any], T]) -> T | None:
        """Reads a keyword that is no setting, if it was given."""
        return converted(keyword, self._keywords.get(keyword), convert)

    def set_board(self, role: str, grid: Grid) -> None:
        """The role is what messages call a grid that is held in memory."""
        self.template.add("board", self.source(role, grid))

    def source(self, role: str, grid: Grid) -> Source:
        """Also sets what the grid implies: its lattice, and the `free` characters of a drawing."""
        free = self._keywords.get("free")
        source: Source
        if isinstance(grid, str | bytes | os.PathLike):
            source = self._file(role, grid)
        elif _is_size(grid) and role != "maze":
            source = _values.joined(grid, "x")
        elif free is None and self._is_cells_or_words(grid):
            source = self._in_memory(role, _grids.as_text(grid))
        else:
            self._imply_lattice(role, grid)
            if _grids.is_drawing(grid):
                source = self._in_memory(role, _grids.of_drawing(grid))
            else:
                source = self._in_memory(role, self._drawn(grid, free))
                free = None
        if free is not None:
            self._add("free", free)
        return source

    def _add(self, keyword: str, value: Any) -> None:
        for each in converted(keyword, value, lambda value: self._values_of(keyword, value)) or []:
            self.template.add(keyword, each)

    def _values_of(self, keyword: str, value: Any) -> list[bool] | list[str] | list[Source]:
        """Some keywords have forms of their own. Any other is read by what its setting takes."""
        match keyword:
            case "tiles":
                return _values.tiles(value)
            case "squares" | "cubes" | "triangles":
                return _values.pairs(value, ":")
            case "weight":
                return _values.pairs(value, "=")
            case "tile_file" | "pieces":
                return self._files_of_shapes(keyword, value)
            case "remove" | "optional" | "apart" | "dominate":
                return _values.blocks(value)
            case "free":
                return [_values.joined(value)]
            case "distinct":
                return _values.switch_or(value, "turns")
            case "timeout":
                return [_values.time(value)]
        match _native.takes(keyword):
            case "switch":
                return [_values.switch(value)]
            case "one":
                return [_values.word(value)]
            case "many":
                return _values.words(value)

    def _files_of_shapes(self, keyword: str, value: Any) -> list[Source]:
        """A dict or a list of lists is the shapes themselves."""
        files = [] if isinstance(value, Mapping) else _values.items(value)
        if not isinstance(value, Mapping) and all(isinstance(file, str | bytes | os.PathLike) for file in files):
            return [self._file(keyword, file) for file in files]
        return [self._in_memory(keyword, _grids.as_text(files or value))]

    def _is_cells_or_words(self, grid: Grid) -> bool:
        read_as = self._keywords.get("read_as")
        if _grids.is_drawing(grid) or read_as == "matrix":
            return False
        return read_as in ("coordinates", "words") or _grids.looks_like_cells(grid) or _grids.has_words(grid)

    def _imply_lattice(self, role: str, grid: Grid) -> None:
        if role in ("board", "large") and _grids.is_solid(grid) and self._keywords.get("lattice") is None:
            self._add("lattice", "cube")

    def _drawn(self, array: Grid, free: Any) -> bytes:
        lattice = str(self._keywords.get("lattice") or "square").strip().lower()
        is_parameter = "{" in lattice
        if lattice not in ("square", "cube", "ball") and not is_parameter:
            raise ValueError("an array is of squares, cubes or balls; on this `lattice`, give a name or a drawing")
        return _grids.of_values(array, free)

    def _file(self, role: str, file: object) -> Source:
        """Text with a line break is the contents of a file, and any other text is a name or a path."""
        if isinstance(file, bytes):
            return self._in_memory(role, file)
        if isinstance(file, str) and "\n" in file:
            return self._in_memory(role, file.encode())
        return _values.word(file)

    def _in_memory(self, role: str, contents: bytes) -> Source:
        name = f"<{role}>"
        if name in self._files_in_memory:
            name = f"<{role} {len(self._files_in_memory) + 1}>"
        self._files_in_memory.append(name)
        return name, contents


def of_board(board: Grid, keywords: Mapping[str, Any], allowed: Any) -> Request:
    request = Request(keywords, allowed)
    request.set_board("board", board)
    return request


def converted(keyword: str, value: Any, convert: Callable[[Any], T]) -> T | None:
    """Converts a value that is not None, and names its keyword in any error."""
    try:
        return None if value is None else convert(value)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"`{keyword}`: {error}") from None


def _function(value: Any) -> Progress:
    if not callable(value):
        raise TypeError("give a function of the fraction done")
    progress: Progress = value
    return progress


def _is_size(grid: Grid) -> bool:
    return isinstance(grid, tuple) and len(grid) in (2, 3) and all(map(_values.is_whole, grid))


def _unknown(keyword: str, allowed: frozenset[str]) -> TypeError:
    guesses = get_close_matches(keyword, allowed, n=1)
    advice = f"did you mean '{guesses[0]}'?" if guesses else f"it takes {', '.join(sorted(allowed))}"
    return TypeError(f"this function has no keyword '{keyword}'; {advice}")
