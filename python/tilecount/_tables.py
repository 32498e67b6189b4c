"""Many counts at once, as rows for a DataFrame."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from operator import itemgetter
from typing import Any, TypeAlias

from . import _jobs, _keywords, _native, _values
from ._exact import Count, exact
from ._keywords import Grid
from ._request import of_board

Row: TypeAlias = dict[str, Any]

# Beside None or a float's NaN, pandas would round a whole column of counts to floats. It takes this one for missing too.
NO_COUNT = Decimal("NaN")
# Text such as 007 would not come back from being a number.
PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
# A sweep's row has these columns after its parameters, and after any `k`.
RESULT_COLUMNS = ("count", "log", "status", "engine", "seconds")


def sweep(
    board: Grid, params: Mapping[str, str | Iterable[Any]], **keywords: _keywords.Unpack[_keywords.Count]
) -> list[Row]:
    """A count for every combination of the parameters, as rows that `pandas.DataFrame` takes.

    `{name}`, or a formula such as `{2n+1}`, may stand in the board's name and in any keyword of `count`. A parameter's
    values are a list, a range, or text as the command has it, such as "1..{n}". Cases share work where they can.

    A row has the parameters; `k`, with `by`, `fewest` or `most`; the exact `count`, and its natural `log`; `status`,
    `engine` and `seconds`. A count below 2^64 is a `Count`, which pandas does not wrap around as it would an int. A case
    that hits a limit has its name as the status, and `Decimal("NaN")` as the count. After Ctrl-C or an error, the
    exception's `partial` has the rows that were finished.

    >>> [row["count"] for row in sweep("{n}x{n}", {"n": range(1, 6)}, squares="all")]
    [1, 2, 6, 40, 472]
    """
    if not isinstance(params, Mapping):
        raise TypeError("`params`: give a dict from each name to its values")
    has_k = any(keywords.get(keyword) for keyword in ("by", "fewest", "most"))
    for name in params:
        if name in RESULT_COLUMNS or (has_k and name == "k"):
            raise ValueError(f"`params` {name}: that is the name of a result column; choose another")
    request = of_board(board, keywords, _keywords.Count)
    parameters = [f"{name}={_value_list(values)}" for name, values in params.items()]

    def in_order(cases: list[Row]) -> list[Row]:
        return [row for case in sorted(cases, key=itemgetter("case")) for row in _rows_of(case, has_k)]

    return _jobs.answers(request, lambda template: _native.sweep(template, parameters), in_order)


def compare(board: Grid, **keywords: _keywords.Unpack[_keywords.Compare]) -> list[Row]:
    """Times the `engines` on one count: by default backtrack, memo and split, each for up to 10 seconds.

    A row has `engine`, `status`, `count`, `seconds`, `repeats`, `work`, and `speedup` over the slowest. Counts are as in
    `sweep`. Engines that disagree are a `RuntimeError`. It takes the keywords of `count` that say what to count, and the
    limits.

    >>> [(row["engine"], row["count"]) for row in compare("4x4", tiles="domino")]
    [('backtrack', 36), ('memo', 36), ('split', 36)]
    """
    request = of_board(board, keywords, _keywords.Compare)
    engines = request.argument("engines", lambda names: _values.joined(names).split(","))

    def with_exact_counts(timings: list[Row]) -> list[Row]:
        return [timing | {"count": _in_row(timing["count"])} for timing in timings]

    return _jobs.answers(request, lambda template: _native.compare(template, engines), with_exact_counts)


def _value_list(values: Any) -> str:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return _values.word(values)
    if isinstance(values, range) and values.step > 0 and values:
        return f"{values[0]}..{values[-1]}..{values.step}"
    texts = [_values.joined(value) for value in values]
    if not texts or any(";" in text for text in texts):
        raise ValueError("`params`: each needs some values, and no value may hold a ';'")
    return "".join(text + ";" for text in texts)


def _in_row(count: int | None) -> int | Count | Decimal:
    return NO_COUNT if count is None else exact(count)


def _log(count: int | None) -> float:
    if count is None:
        return math.nan
    return math.log(count) if count else -math.inf


def _rows_of(case: Row, has_k: bool) -> list[Row]:
    """A case has a row for each K. One that has no tiling, or that hit a limit, has one row with no K."""
    counted = case["count"]
    counts_by_k = (counted or {None: 0}) if isinstance(counted, dict) else {None: counted}
    parameters = {name: int(text) if PLAIN_INTEGER.fullmatch(text) else text for name, text in case["parameters"]}
    run = {column: case[column] for column in ("status", "engine", "seconds")}
    rows = []
    for k, count in counts_by_k.items():
        key = parameters | {"k": k} if has_k else parameters
        rows.append(key | {"count": _in_row(count), "log": _log(count)} | run)
    return rows
