"""A call's arguments as the words of a command line."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from . import _grids, _values
from ._keywords import Grid, Progress

SWITCHES = frozenset({"pack", "fewest", "most", "distinct", "verify", "outside"})


class Request:
    """The words for one command, and the files in memory that they name."""

    def __init__(self, command: str, keywords: Mapping[str, Any], allowed: Any) -> None:
        """`allowed` is the TypedDict of the function's keywords."""
        self.command = command
        self.options: list[str] = []
        self.arguments: list[str] = []
        self.files: list[tuple[str, bytes]] = []
        self.progress: Progress | None = keywords.get("progress")
        self._keywords = keywords
        for keyword, value in keywords.items():
            if keyword not in allowed.__optional_keys__:
                raise _unknown(keyword, allowed.__optional_keys__)
            if value is not None:
                self.add(keyword, value)

    def words(self) -> list[str]:
        return [*self.options, "--", *self.arguments]

    def add(self, keyword: str, value: Any) -> None:
        flag = "--" + keyword.replace("_", "-")
        try:
            if keyword == "progress":
                if not callable(value):
                    raise TypeError("give a function of the fraction done")
            elif keyword in SWITCHES:
                if value not in (True, False):
                    raise TypeError("give True or False")
                self.options += [flag] if value else []
            else:
                self.options += [f"{flag}={text}" for text in self._texts(keyword, value)]
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"`{keyword}`: {error}") from None

    def add_grid(self, role: str, grid: Grid) -> None:
        self.arguments.append(self._name_of(role, grid))

    def _texts(self, keyword: str, value: Any) -> list[str]:
        """The option is given once for each."""
        match keyword:
            case "squares" | "cubes" | "triangles" | "tiles":
                return _values.pairs(value, ":")
            case "weight":
                return _values.pairs(value, "=")
            case "rule" | "place":
                return _values.words(value)
            case "tile_file" | "pieces":
                return [self._name_of(keyword, file) for file in _values.items(value)]
            case "remove":
                return _values.blocks(value)
            case "engines" | "from" | "to":
                return [_values.joined(value)]
            case "cols":
                return [_values.joined(value, "x")]
            case "timeout":
                return [_values.time(value)]
            case _:
                return [_values.word(value)]

    def _name_of(self, role: str, grid: Grid) -> str:
        if isinstance(grid, str):
            return self._file(role, grid.encode()) if "\n" in grid else grid
        if isinstance(grid, os.PathLike):
            return _values.word(grid)
        if isinstance(grid, bytes):
            return self._file(role, grid)
        if isinstance(grid, tuple) and len(grid) in (2, 3) and all(map(_values.is_whole, grid)):
            return _values.joined(grid, "x")
        contents = _grids.contents(grid, keeps_values=self._keywords.get("free") is not None)
        if role in ("board", "large") and _grids.is_solid(grid) and self._keywords.get("lattice") is None:
            self.add("lattice", "cube")
        return self._file(role, contents)

    def _file(self, role: str, contents: bytes) -> str:
        name = f"<{role}>"
        if name in dict(self.files):
            name = f"<{role} {len(self.files) + 1}>"
        self.files.append((name, contents))
        return name


def of_board(command: str, board: Grid, keywords: Mapping[str, Any], allowed: Any) -> Request:
    request = Request(command, keywords, allowed)
    request.add_grid("board", board)
    return request


def _unknown(keyword: str, allowed: frozenset[str]) -> TypeError:
    guesses = get_close_matches(keyword, allowed, n=1)
    advice = f"did you mean '{guesses[0]}'?" if guesses else f"it takes {', '.join(sorted(allowed))}"
    return TypeError(f"this function has no keyword '{keyword}'; {advice}")
