"""Counts, their costs, and their recurrences."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, overload

from . import _jobs, _keywords, _native, _values
from ._keywords import Grid
from ._request import Request, converted, of_board

Counted: TypeAlias = int | dict[int, int] | dict[tuple[int, ...], int]


@dataclass(frozen=True)
class Estimate:
    """What a count would take on this machine.

    `disk_bytes` is 0 unless `scratch` is given and needed. If it is `rough`, its figures are guessed from a part of the
    work, and may be out by a factor of ten, and with limited or the fewest tiles by far more.
    """

    engine: str
    peak_states: int
    memory_bytes: int
    disk_bytes: int
    seconds: float
    rough: bool = False


@dataclass(frozen=True)
class Recurrence:
    """`a(n) = c1 a(n-1) + c2 a(n-2) + ...`, which holds from `n = len(initial)` on.

    The generating function is `numerator / denominator`, each with its lowest power first. `growth` is the factor by
    which the counts grow from one term to the next, in the long run.
    """

    coefficients: list[int]
    initial: list[int]
    numerator: list[int]
    denominator: list[int]
    growth: float

    @property
    def order(self) -> int:
        """The number of coefficients."""
        return len(self.coefficients)


@overload
def count(
    board: Grid,
    *,
    by: None = None,
    fewest: Literal[False] = False,
    most: Literal[False] = False,
    **keywords: _keywords.Unpack[_keywords.PlainCount],
) -> int: ...
@overload
def count(  # type: ignore[overload-overlap]
    board: Grid,
    *,
    by: Literal["each"] | list[str] | tuple[str, ...],
    fewest: bool = False,
    most: bool = False,
    **keywords: _keywords.Unpack[_keywords.PlainCount],
) -> dict[tuple[int, ...], int]: ...
@overload
def count(
    board: Grid,
    *,
    by: str,
    fewest: bool = False,
    most: bool = False,
    **keywords: _keywords.Unpack[_keywords.PlainCount],
) -> dict[int, int]: ...
@overload
def count(
    board: Grid, *, fewest: Literal[True], **keywords: _keywords.Unpack[_keywords.PlainCount]
) -> dict[int, int]: ...
@overload
def count(
    board: Grid, *, most: Literal[True], **keywords: _keywords.Unpack[_keywords.PlainCount]
) -> dict[int, int]: ...
@overload
def count(board: Grid, **keywords: _keywords.Unpack[_keywords.Count]) -> Counted: ...
def count(board: Grid, **keywords: Any) -> Counted:
    """The exact number of tilings of the board.

    With `by`, a tile or "total", it is a dict from each number of those tiles to its count. With `fewest` or `most`, the
    dict has only that number, or is empty if there is no tiling. With a list of several in `by`, or with "each", the keys
    are tuples. With `by="symmetry"`, the number is that of the symmetries that keep a tiling. `distinct` may be "turns".

    Besides the keywords in `help(tilecount)`, it takes `mod`, `sum`, `distinct`, `engine`, `verify`, `checkpoint` and
    `scratch`. The path of a .dlx file of items and options may stand for the board and its tiles.

    >>> count((3, 3), squares=[1, 2], by="2x2")
    {0: 1, 1: 4}
    """
    counted: Counted = _jobs.answer(of_board(board, keywords, _keywords.Count), _native.count)
    return counted


def estimate(board: Grid, *, full: bool = False, **keywords: _keywords.Unpack[_keywords.Count]) -> Estimate:
    """What `count` would take with the same arguments, found without counting.

    It takes about two seconds at most, and may then be rough. With `full`, the whole count is planned.

    >>> estimate("24x24", squares="1,2", full=True).engine
    'split'
    """
    request = of_board(board, keywords, _keywords.Count)
    return Estimate(**_jobs.answer(request, lambda template: _native.estimate(template, bool(full))))


def recurrence(cols: int | str | tuple[int, int], **keywords: _keywords.Unpack[_keywords.Strip]) -> Recurrence:
    """The proven linear recurrence of the counts on strips of `n` rows and this width; for cubes, of this layer.

    It takes the keywords of tiles, rules and limits in `help(tilecount)`, and `wrap`, `lattice`, `step` and `mod`.

    >>> recurrence(2, tiles="domino").coefficients
    [1, 1]
    """
    request = Request(keywords, _keywords.Strip)
    width = converted("cols", cols, lambda sides: _values.joined(sides, "x")) or ""
    step = request.argument("step", _values.natural)
    fields = _jobs.answer(request, lambda template: _native.recurrence(template, width, 1 if step is None else step))
    return Recurrence(**fields)
