"""Floods and shortest paths."""

from __future__ import annotations

from typing import TypeAlias

from . import _jobs, _keywords, _native, _values
from ._keywords import Grid
from ._request import Request, converted

Cell: TypeAlias = tuple[int, int]


def flood(maze: Grid, start: Cell | str | None = None, **keywords: _keywords.Unpack[_keywords.Flood]) -> set[Cell]:
    """The cells that can be reached from the start, as `(row, col)` from 0.

    A maze is a `Path`, a drawing in which space and `.` are free, or an array in which 0 is free. The start is a cell or
    a character; by default it is `*`, or a lone `S`. It also takes `free` and `threshold`.

    >>> sorted(flood([[0, 0, 1, 0]], (0, 0)))
    [(0, 0), (0, 1)]
    """
    request = Request(keywords, _keywords.Flood)
    request.set_board("maze", maze)
    first = converted("start", start, _values.joined)
    reached: set[Cell] = _jobs.answer(request, lambda template: _native.flood(template, first))
    return reached


def shortest_path(
    maze: Grid,
    start: Cell | str | None = None,
    goal: Cell | str | None = None,
    **keywords: _keywords.Unpack[_keywords.Way],
) -> list[Cell] | None:
    """The cells of a shortest path, with both its ends, or None if there is no way.

    The arguments are those of `flood`. The goal is by default a lone `E`; of several cells with its character, the
    nearest. With `outside`, the path may go round the outside of the outer wall.

    >>> shortest_path(["S.", "#E"])
    [(0, 0), (0, 1), (1, 1)]
    """
    request = Request(keywords, _keywords.Way)
    request.set_board("maze", maze)
    first = converted("start", start, _values.joined)
    last = converted("goal", goal, _values.joined)
    outside = request.argument("outside", _values.switch) or False
    path: list[Cell] | None = _jobs.answer(
        request, lambda template: _native.shortest_path(template, first, last, outside)
    )
    return path
