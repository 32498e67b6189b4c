"""The library's errors and notes, as Python's exceptions and warnings."""

import re
import sys
import warnings
from types import FrameType

from ._native import Failure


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
# A flag stands after a space or at the start, so a path or a drawing is left as it is.
FLAG = re.compile(r"(?<!\S)(--[a-z][a-z-]*|-p)(?![\w/])")
FLAG_WITH_ITS_FORM = re.compile(r"'(--[a-z-]+) <[^>]*>'")
KEYWORD_OF_FLAG = {"--from": "start", "--to": "goal", "-p": "params", "--param": "params"}
# Advice on a whole command holds for the `tilecount` command, as it is written.
QUOTE = re.compile(r"('tilecount [^']*')")


def exception(failure: Failure) -> Exception:
    kind, message = failure.args
    return CLASS_OF_KIND.get(kind, RuntimeError)(_with_keywords(message))


def warn(note: str) -> None:
    """Points at the caller's line, however deep in this package the note came up."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(_with_keywords(note), Note, stacklevel=level)


def _with_keywords(message: str) -> str:
    parts = QUOTE.split(FLAG_WITH_ITS_FORM.sub(r"\1", message))
    parts[::2] = [FLAG.sub(_keyword, part) for part in parts[::2]]
    return "".join(parts)


def _keyword(flag: re.Match[str]) -> str:
    keyword = KEYWORD_OF_FLAG.get(flag[0], flag[0].lstrip("-").replace("-", "_"))
    return f"`{keyword}`"
