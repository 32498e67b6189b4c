"""The keywords that each function takes, and their types. Any of them may also be None, as if it were left out."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypedDict

# Python 3.10 has none, and needs none to run.
if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack  # noqa: PLC0414
elif TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack  # noqa: PLC0414


class Array(Protocol):
    """An array, such as NumPy's or a DataFrame."""

    def __array__(self) -> Any: ...


File: TypeAlias = str | PathLike[str]
Grid: TypeAlias = File | bytes | tuple[int, ...] | Sequence[str] | Sequence[Sequence[Any]] | Array
"""A board, a shape or a maze."""
Shapes: TypeAlias = File | Iterable[File] | Iterable[Grid] | Mapping[str, Grid]
"""Files of tiles or pieces; or their matrices or coordinates, which a mapping gives by name."""
Entry: TypeAlias = str | int
Entries: TypeAlias = Entry | Iterable[Entry] | Mapping[Entry, Entry | range]
"""Some tiles. A mapping gives the supply of each."""
Block: TypeAlias = str | Sequence[int | range | str]
"""A cell, a block of cells, or the word on a cell."""
Leap: TypeAlias = str | Sequence[int]
"""A leap by its name, or by its lengths."""
Free: TypeAlias = str | float | Iterable[str | float]
"""The free characters of a drawing, or the free values of an array."""
Progress: TypeAlias = Callable[[float], object]


class Limits(TypedDict, total=False):
    threads: int | str | None
    memory: float | str | None
    timeout: float | timedelta | str | None
    progress: Progress | None


class Tiles(Limits, total=False):
    squares: Entries | None
    cubes: Entries | None
    triangles: Entries | None
    tiles: Entries | None
    tile_file: Shapes | None
    pieces: Shapes | None
    orient: str | None
    lattice: str | None
    cell: int | str | None
    read_as: str | None
    wrap: str | None
    pack: bool | None
    rule: str | Iterable[str] | None
    apart: Leap | Iterable[Leap] | None
    dominate: Leap | Iterable[Leap] | None
    weight: str | Iterable[str] | Mapping[str, float | str] | None


class Setup(Tiles, total=False):
    remove: Block | Iterable[Block] | None
    optional: Block | Iterable[Block] | None
    problem: int | str | None
    place: str | Iterable[str] | None
    free: Free | None
    threshold: int | str | None
    symmetric: str | Iterable[str] | None


class ByK(TypedDict, total=False):
    by: str | Sequence[str] | None
    fewest: bool | None
    most: bool | None


class Question(Setup, total=False):
    mod: float | str | None
    sum: str | None
    distinct: bool | Literal["turns"] | None


class PlainCount(Question, total=False):
    engine: str | None
    verify: bool | None
    checkpoint: File | None
    scratch: File | None


class Count(PlainCount, ByK, total=False):
    pass


class Compare(Question, ByK, total=False):
    engines: str | Iterable[str] | None


class Sample(Setup, ByK, total=False):
    seed: int | None


class Solve(Sample, total=False):
    distinct: bool | Literal["turns"] | None


class Listing(Setup, ByK, total=False):
    distinct: bool | Literal["turns"] | None


class Heat(Setup, ByK, total=False):
    mod: float | str | None
    engine: str | None


class Strip(Tiles, total=False):
    step: int | None
    mod: float | str | None


class Compose(Limits, total=False):
    copies: int | str | None
    orient: str | None
    lattice: str | None
    cell: int | None
    read_as: str | None


class Flood(TypedDict, total=False):
    free: Free | None
    threshold: int | None
    cell: int | None
    read_as: str | None


class Way(Flood, total=False):
    outside: bool | None
