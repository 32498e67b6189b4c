"""The tilings themselves: found, drawn at random, listed, or composed."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Generator
from functools import cached_property
from typing import Any, NamedTuple, overload

from . import _errors, _jobs, _keywords, _native, _values
from ._keywords import File, Grid
from ._request import Request, converted, of_board


class Piece(NamedTuple):
    """One tile of a tiling. A cell is `(row, col)` from 0, or with layers `(layer, row, col)`."""

    name: str
    cells: tuple[tuple[int, ...], ...]
    placed: bool
    """Whether `place` put it there."""


class Tiling:
    """Some pieces on their board. It prints as letters, and in a notebook it draws itself."""

    def __init__(self, native: _native.Tiling) -> None:
        self._native = native

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """Its pieces, in the order of their first cells."""
        return tuple(Piece(*fields) for fields in self._native.pieces())

    def svg(self) -> str:
        """Its picture, as an SVG document."""
        return str(_errors.checked(self._native.svg))

    def save(self, path: File) -> None:
        """Writes its picture to a file whose name ends in `.svg` or `.png`."""
        _errors.checked(lambda: self._native.save(path))

    def __getstate__(self) -> str:
        return self._native.pack()

    def __setstate__(self, packed: str) -> None:
        self._native = _errors.checked(lambda: _native.Tiling(packed))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return str(_errors.checked(self._native.text)).removesuffix("\n")

    def __repr__(self) -> str:
        return f"<Tiling of {len(self.pieces)} pieces>"

    def __eq__(self, other: object) -> bool:
        return self.pieces == other.pieces if isinstance(other, Tiling) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.pieces)


@overload
def solve(board: Grid, *, number: None = None, **keywords: _keywords.Unpack[_keywords.Solve]) -> Tiling | None: ...
@overload
def solve(board: Grid, *, number: int, **keywords: _keywords.Unpack[_keywords.Solve]) -> list[Tiling]: ...
def solve(
    board: Grid, *, number: int | None = None, **keywords: _keywords.Unpack[_keywords.Solve]
) -> Tiling | list[Tiling] | None:
    """A tiling, as fast as one can be found, or None if there is none. With `number`, a list of up to so many.

    Besides the keywords in `help(tilecount)`, it takes `seed`, `distinct`, `fewest`, `most` and `by`.

    >>> len(solve("6x10", tiles="pentominoes:1").pieces)
    12
    """
    return _one_or_several(of_board(board, keywords, _keywords.Solve), _native.solutions, number)


@overload
def sample(board: Grid, *, number: None = None, **keywords: _keywords.Unpack[_keywords.Sample]) -> Tiling | None: ...
@overload
def sample(board: Grid, *, number: int, **keywords: _keywords.Unpack[_keywords.Sample]) -> list[Tiling]: ...
def sample(
    board: Grid, *, number: int | None = None, **keywords: _keywords.Unpack[_keywords.Sample]
) -> Tiling | list[Tiling] | None:
    """A tiling drawn uniformly at random (or by `weight`), or None if there is none.

    With `number`, it is a list of so many independent draws, which share one count. Besides the keywords in
    `help(tilecount)`, it takes `seed`, `fewest`, `most` and `by`.

    >>> sample("8x8", tiles="domino", seed=1) == sample("8x8", tiles="domino", seed=1)
    True
    """
    return _one_or_several(of_board(board, keywords, _keywords.Sample), _native.samples, number)


def tilings(board: Grid, **keywords: _keywords.Unpack[_keywords.Listing]) -> Generator[Tiling, None, None]:
    """Each tiling once, as it is asked for. The clock of `timeout` starts now.

    Besides the keywords in `help(tilecount)`, it takes `distinct`, `fewest`, `most` and `by`.

    >>> print(next(tilings("2x3", tiles="L3")))
    AAB
    ABB
    """
    return _jobs.stream(of_board(board, keywords, _keywords.Listing), _native.tilings, Tiling)


def compose(large: Grid, small: Grid, **keywords: _keywords.Unpack[_keywords.Compose]) -> Tiling | None:
    """Copies of the small shape that cover exactly the large one, or None if there are none.

    A shape is a piece, a size or a drawing, or is given as a board is; in an array of 0 and 1, its cells are the 1s.
    As in the command, there are just 2 `copies` unless that is another number or "any", and they lie as drawn unless
    `orient` is "rotate" or "free". It also takes `lattice` and the limits.

    >>> print(compose("2x3", "L3", orient="rotate"))
    ABB
    AAB
    """
    request = Request(keywords, _keywords.Compose)
    request.set_board("large", large)
    source = request.source("small", small)
    copies = request.argument("copies", _values.word)
    return _one(request, lambda template: _native.compose(template, source, copies))


def _one(request: Request, start: _jobs.Start) -> Tiling | None:
    native = _jobs.answer(request, start)
    return None if native is None else Tiling(native)


def _one_or_several(
    request: Request, find: Callable[[_native.Template, int, int], _native.Job], number: int | None
) -> Tiling | list[Tiling] | None:
    """`find` takes a seed, and the number of tilings."""
    given_seed = request.argument("seed", _values.natural)
    seed = secrets.randbits(64) if given_seed is None else given_seed
    wanted = converted("number", number, _at_least_one)
    if wanted is None:
        return _one(request, lambda template: find(template, seed, 1))
    return _jobs.answers(request, lambda template: find(template, seed, wanted), lambda found: [*map(Tiling, found)])


def _at_least_one(number: Any) -> int:
    if _values.word(number).startswith("-") or _values.natural(number) < 1:
        raise ValueError("give 1 or more")
    return _values.natural(number)
