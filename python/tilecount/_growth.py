"""How fast the counts on strips grow."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, overload

from . import _jobs, _keywords, _native, _values
from ._request import Request, converted


@dataclass(frozen=True)
class Growth:
    """The factor by which the counts on a strip grow with each row, which is proved to be from `lower` to `upper`.

    `entropy` is its logarithm, for each cell. `period` is the least number of rows after which it repeats whether a
    long board has a tiling. If none has, the entropy is `-inf` and the rest are 0. `rows` is for a layer of cubes.
    """

    cols: int
    growth: float
    entropy: float
    period: int
    lower: float
    upper: float
    rows: int | None = None


@overload
def growth(cols: int | tuple[int, int], **keywords: _keywords.Unpack[_keywords.Tiles]) -> Growth: ...
@overload
def growth(cols: range | list[Any], **keywords: _keywords.Unpack[_keywords.Tiles]) -> list[Growth]: ...
@overload
def growth(cols: str, **keywords: _keywords.Unpack[_keywords.Tiles]) -> Growth | list[Growth]: ...
def growth(cols: int | tuple[int, int] | range | list[Any] | str, **keywords: Any) -> Growth | list[Growth]:
    """How fast the counts grow on strips of this width; for cubes, of this layer.

    A range or a list of widths gives a list, and so does text such as "4..17". It takes the keywords of tiles, rules
    and limits in `help(tilecount)`, and `wrap` and `lattice`. A weight may be any positive number.

    >>> round(growth(1, tiles="monomino,domino", weight={"domino": 0.75}).growth, 12)
    1.5
    """
    weight = keywords.get("weight")
    if isinstance(weight, Mapping):
        keywords["weight"] = {tile: _spelled(factor) for tile, factor in weight.items()}
    request = Request(keywords, _keywords.Tiles)
    widths = converted("cols", cols, _widths) or ""
    found = _jobs.answers(request, lambda template: _native.growth(template, widths), _growths)
    is_many = isinstance(cols, range | list) or len(found) > 1 or ".." in widths
    return found if is_many else found[0]


def _spelled(factor: Any) -> Any:
    """Other keywords take no fractions, so they are given as text."""
    is_fraction = isinstance(factor, Real) and not isinstance(factor, Integral)
    return repr(float(factor)) if is_fraction else factor


def _widths(cols: Any) -> str:
    strips = _values.items(cols) if isinstance(cols, range | list) else [cols]
    return ",".join(_values.joined(sides, "x") for sides in strips)


def _growths(answers: list[dict[str, Any]]) -> list[Growth]:
    return [Growth(**fields) for fields in answers]
