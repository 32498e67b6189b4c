"""Python's values in the library's notation, which every keyword also takes as text."""

import operator
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

# Past this a float may not be the whole number that was meant.
LARGEST_EXACT_FLOAT = 2**53
# The library holds a seed, a step or a number of tilings in 64 bits.
NATURALS = range(2**64)


def is_whole(value: object) -> bool:
    """Says whether the value is an int, or one of NumPy's."""
    return hasattr(value, "__index__") and not isinstance(value, bool | Iterable)


def word(value: Any) -> str:
    """Spells text, a whole number, a range of them, or a path."""
    if isinstance(value, str):
        # The library takes UTF-8, so this refuses a file name that has other bytes.
        return value.encode().decode()
    if is_whole(value):
        return str(operator.index(value))
    if isinstance(value, float):
        if not value.is_integer() or abs(value) > LARGEST_EXACT_FLOAT:
            raise ValueError(f"give an int in place of {value}")
        return str(int(value))
    if isinstance(value, range):
        if value.step != 1 or not value:
            raise ValueError(f"{value} must step by 1, and not be empty")
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, os.PathLike):
        # With its folder, it cannot be taken for a size or a tile.
        return word(os.path.join(os.curdir, os.fsdecode(value)))
    raise TypeError(f"give text or a whole number, not {type(value).__name__}")


def switch(value: Any) -> bool:
    if value not in (True, False):
        raise TypeError("give True or False")
    return bool(value)


def switch_or(value: Any, choice: str) -> list[bool] | list[str]:
    """Reads True, False, or the one word that a switch also takes."""
    if not isinstance(value, str):
        return [switch(value)]
    if value != choice:
        raise TypeError(f'give True or False, or "{choice}"')
    return [value]


def natural(value: Any) -> int:
    """Reads a whole number from 0 up, which may be given as text."""
    text = word(value)
    if not text.isdecimal() or int(text) not in NATURALS:
        raise ValueError(f"give a whole number from 0 to 2^64 - 1, not {text!r}")
    return int(text)


def items(value: Any) -> list[Any]:
    """Gives the items of a list, or else the value alone."""
    if isinstance(value, Mapping):
        raise TypeError("a dict has no meaning here; give text or a list")
    is_one_word = isinstance(value, str | bytes) or (isinstance(value, range) and value.step == 1 and value)
    return list(value) if isinstance(value, Iterable) and not is_one_word else [value]


def words(value: Any) -> list[str]:
    return [word(item) for item in items(value)]


def joined(value: Any, separator: str = ",") -> str:
    return separator.join(words(value))


def pairs(value: Any, separator: str) -> list[str]:
    """Spells entries, which a mapping gives in two parts, as in `domino:3`."""
    if isinstance(value, Mapping):
        return [word(key) + separator + word(amount) for key, amount in value.items()]
    return words(value)


def tiles(value: Any) -> list[str]:
    entries = pairs(value, ":")
    are_drawn_rows = all(entry and not entry.strip("#.") for entry in entries)
    if len(entries) > 1 and are_drawn_rows and len(set(map(len, entries))) == 1:
        raise ValueError("these look like the rows of one tile; join them with '/' if so, or else with ','")
    return entries


def blocks(value: Any) -> list[str]:
    """Spells one block of cells, or a list of them."""
    parts = items(value)
    if isinstance(value, tuple) and any(getattr(part, "ndim", 0) for part in parts):
        raise ValueError("a tuple of arrays may be rows and columns, or cells; give a list of cells, as argwhere does")
    if parts and all(is_whole(part) or isinstance(part, range) for part in parts):
        return [_block(parts)]
    return [_block(part) for part in parts]


def _block(sides: Any) -> str:
    return ",".join(_side(side) for side in items(sides))


def _side(side: Any) -> str:
    """Spells a row or a column, or a range of them, which may have a step."""
    if isinstance(side, range) and side.step > 1 and side:
        return f"{side[0]}..{side[-1]}..{side.step}"
    return word(side)


def time(value: Any) -> str:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    return str(float(value)) if isinstance(value, float) else word(value)
