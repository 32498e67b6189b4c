"""The tilings that have each placement."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from . import _errors, _jobs, _keywords, _native
from ._keywords import File, Grid
from ._request import of_board


class Placement(NamedTuple):
    """A tile on some cells. A cell is `(row, col)` from 0, or with layers `(layer, row, col)`."""

    name: str
    cells: tuple[tuple[int, ...], ...]
    count: int | None  # type: ignore[assignment]
    """The tilings that have it, or None in a rough map."""
    share: float
    """Their share of all tilings. It is 0 only if there are none, and 1 only if they are all."""
    placed: bool
    """Whether `place` put it there."""


class HeatMap:
    """How many tilings have each placement. It prints as grids of shares, and in a notebook it draws itself."""

    def __init__(self, native: _native.HeatMap) -> None:
        self._native = native

    @cached_property
    def count(self) -> int | None:
        """The number of tilings, or None in a rough map."""
        return self._native.count()

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        """Every placement, even if it is in no tiling, by tile and then by cells."""
        return tuple(Placement(*fields) for fields in self._native.placements())

    @cached_property
    def shares(self) -> dict[tuple[int, ...], float]:
        """For each free cell, the share of the tilings in which a tile of `by` covers it, or without that any tile."""
        return self._native.shares()

    def svg(self) -> str:
        """Its picture, as an SVG document."""
        return str(_errors.checked(self._native.svg))

    def save(self, path: File) -> None:
        """Writes its picture to a file whose name ends in `.svg` or `.png`."""
        _errors.checked(lambda: self._native.save(path))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return str(_errors.checked(self._native.text)).removesuffix("\n")

    def __repr__(self) -> str:
        return f"<HeatMap of {len(self.placements)} placements>"


def heat(board: Grid, *, exact: bool = True, **keywords: _keywords.Unpack[_keywords.Heat]) -> HeatMap:
    """For every placement, the tilings that have it.

    With `exact=False` there are no counts, and the shares have about four digits. That is often far faster, and is
    enough for a picture. Besides the keywords in `help(tilecount)`, it takes `by`, `fewest`, `most`, `mod` and `engine`.

    >>> heat("2x3", tiles="domino").placements[1][:3]
    ('domino', ((0, 0), (1, 0)), 2)
    """
    request = of_board(board, keywords, _keywords.Heat)
    return HeatMap(_jobs.answer(request, lambda template: _native.heat(template, bool(exact))))
