"""A call's arguments as the words of a command line."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from . import _grids, _values
from ._errors import KEYWORD_OF_FLAG
from ._keywords import Grid, Progress

SWITCHES = frozenset({"pack", "fewest", "most", "distinct", "verify", "outside"})
FLAG_OF_KEYWORD = {keyword: flag for flag, keyword in KEYWORD_OF_FLAG.items()}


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
            # What `free` means depends on the grid.
            if value is not None and keyword != "free":
                self.add(keyword, value)

    def words(self) -> list[str]:
        return [*self.options, "--", *self.arguments]

    def add(self, keyword: str, value: Any) -> None:
        flag = FLAG_OF_KEYWORD.get(keyword) or "--" + keyword.replace("_", "-")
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
        free = self._keywords.get("free")
        if isinstance(grid, str | bytes | os.PathLike):
            name = self._name_of_file(role, grid)
        elif _is_size(grid) and role != "maze":
            name = _values.joined(grid, "x")
        else:
            self._imply_lattice(role, grid)
            if _grids.is_drawing(grid):
                name = self._hand_over(role, _grids.of_drawing(grid))
            else:
                name = self._hand_over(role, self._drawn(grid, free))
                free = None
        if free is not None:
            self.add("free", free)
        self.arguments.append(name)

    def _texts(self, keyword: str, value: Any) -> list[str]:
        """The option is given once for each."""
        match keyword:
            case "tiles":
                return _values.tiles(value)
            case "squares" | "cubes" | "triangles":
                return _values.pairs(value, ":")
            case "weight":
                return _values.pairs(value, "=")
            case "rule" | "place":
                return _values.words(value)
            case "tile_file" | "pieces":
                return [self._name_of_file(keyword, file) for file in _values.items(value)]
            case "remove":
                return _values.blocks(value)
            case "engines" | "start" | "goal" | "free":
                return [_values.joined(value)]
            case "cols":
                return [_values.joined(value, "x")]
            case "timeout":
                return [_values.time(value)]
            case _:
                return [_values.word(value)]

    def _imply_lattice(self, role: str, grid: Grid) -> None:
        if role in ("board", "large") and _grids.is_solid(grid) and self._keywords.get("lattice") is None:
            self.add("lattice", "cube")

    def _drawn(self, array: Grid, free: Any) -> bytes:
        if str(self._keywords.get("lattice")).lower() in ("hex", "triangle"):
            raise ValueError("an array is of squares or cubes; on this `lattice`, give a name or a drawing")
        return _grids.of_values(array, free)

    def _name_of_file(self, role: str, file: object) -> str:
        """Text with a line break is the contents of one."""
        if isinstance(file, bytes):
            return self._hand_over(role, file)
        if isinstance(file, str) and "\n" in file:
            return self._hand_over(role, file.encode())
        if not isinstance(file, str | os.PathLike):
            raise TypeError(f"give a Path or a drawing as text, not {type(file).__name__}")
        return _values.word(file)

    def _hand_over(self, role: str, contents: bytes) -> str:
        name = f"<{role}>"
        if name in dict(self.files):
            name = f"<{role} {len(self.files) + 1}>"
        self.files.append((name, contents))
        return name


def of_board(command: str, board: Grid, keywords: Mapping[str, Any], allowed: Any) -> Request:
    request = Request(command, keywords, allowed)
    request.add_grid("board", board)
    return request


def _is_size(grid: Grid) -> bool:
    return isinstance(grid, tuple) and len(grid) in (2, 3) and all(map(_values.is_whole, grid))


def _unknown(keyword: str, allowed: frozenset[str]) -> TypeError:
    guesses = get_close_matches(keyword, allowed, n=1)
    advice = f"did you mean '{guesses[0]}'?" if guesses else f"it takes {', '.join(sorted(allowed))}"
    return TypeError(f"this function has no keyword '{keyword}'; {advice}")
