"""The library's errors and notes, as Python's exceptions and warnings."""

import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

from ._native import Failure

T = TypeVar("T")


class Note(UserWarning):
    """A remark that is no error, such as on how a drawing was read."""


class SizeError(MemoryError, ValueError):
    """The input is past a fixed limit of size."""


CLASS_OF_KIND: dict[str, type[Exception]] = {
    "input": ValueError,
    "io": OSError,
    "memory": MemoryError,
    "timeout": TimeoutError,
    "size": SizeError,
}


def _exception(failure: Failure) -> Exception:
    kind, message = failure.args
    return CLASS_OF_KIND.get(kind, RuntimeError)(message)


def checked(call: Callable[[], T]) -> T:
    """Calls into the library, and raises any error of it in Python's class."""
    try:
        return call()
    except Failure as failure:
        raise _exception(failure) from None


def warn(note: str) -> None:
    """Points at the caller's line, however deep in this package the note came up."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(note, Note, stacklevel=level)
