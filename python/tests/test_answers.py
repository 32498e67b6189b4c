"""What each function gives."""

import contextlib
import json
import math
import pickle
import random
from collections import deque
from itertools import islice, pairwise
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
import tilecount as tc


def fibonacci(index):
    this, following = 0, 1
    for _ in range(index):
        this, following = following, this + following
    return this


def covered(tiling):
    return sorted(cell for piece in tiling.pieces for cell in piece.cells)


def rectangle(rows, cols):
    return [(row, col) for row in range(rows) for col in range(cols)]


@pytest.mark.parametrize("rows", [0, 91, 92, 93, 183, 184, 185, 186, 30_000])
def test_a_count_is_exact_at_any_size(rows):
    assert tc.count((rows, 2), tiles="domino") == fibonacci(rows + 1)


def test_no_tiling_is_an_answer():
    problem = dict(board="3x3", tiles="domino")
    assert tc.count(**problem) == 0
    assert tc.count(**problem, fewest=True) == {}
    assert tc.solve(**problem) is tc.sample(**problem) is None
    assert tc.sample(**problem, number=2) == list(tc.tilings(**problem)) == []


def test_a_recurrence_gives_the_counts():
    found = tc.recurrence(9, squares=[1, 2], step=5)
    assert min(found.coefficients) < -(2**64)
    terms = [tc.count((5 * n, 9), squares=[1, 2]) for n in range(len(found.initial) + 1)]
    assert terms[:-1] == found.initial
    assert terms[-1] == sum(c * term for c, term in zip(found.coefficients, terms[-2::-1], strict=False))
    assert tc.recurrence(9, squares=[1, 2], step=5, mod=7).coefficients == [c % 7 for c in found.coefficients]
    assert tc.recurrence((2, 2), tiles="1x1x2").order == 3


def test_an_estimate_gives_the_disk_where_it_is_needed(tmp_path):
    problem = dict(board="30x30", squares=[1, 2], mod=1009, scratch=tmp_path, full=True)
    assert tc.estimate(**problem).disk_bytes == 0
    assert tc.estimate(**problem, memory="12MiB").disk_bytes > 0


def test_tilings_are_exact_covers_and_all_different():
    listed = list(tc.tilings("4x5", tiles="L3,domino"))
    assert len(set(listed)) == len(listed) == tc.count("4x5", tiles="L3,domino")
    assert all(covered(tiling) == rectangle(4, 5) for tiling in listed)
    assert set(tc.solve("4x5", tiles="L3,domino", number=10**6)) == set(listed)
    assert set(tc.sample("4x5", tiles="L3,domino", number=9)) <= set(listed)


def test_tilings_are_lazy():
    assert len(list(islice(tc.tilings("60x60", squares=[1, 2]), 3))) == 3
    tc.tilings("60x60", squares=[1, 2], fewest=True, memory="64MiB").close()
    with pytest.raises(ValueError, match="dmino"):
        tc.tilings("4x4", tiles="dmino")


def test_pieces_say_where_they_lie():
    placed = [piece for piece in tc.solve("4x4", tiles="domino", place="##@1,1").pieces if piece.placed]
    assert [piece.cells for piece in placed] == [((1, 1), (1, 2))]
    assert covered(tc.solve("3x3x3", tiles="soma:1")) == [(z, *cell) for z in range(3) for cell in rectangle(3, 3)]


def test_a_tiling_draws_itself(tmp_path):
    tiling = tc.solve("6x10", tiles="pentominoes:1")
    assert ElementTree.fromstring(tiling._repr_svg_()).tag.endswith("svg")
    tiling.save(tmp_path / "a.svg")
    tiling.save(tmp_path / "a.png")
    assert (tmp_path / "a.svg").read_text() == tiling.svg()
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match=".svg or .png"):
        tiling.save(tmp_path / "a.gif")


def test_a_composition_covers_the_large_shape():
    assert tc.compose("2x3", "L3") is None
    tiling = tc.compose([[1, 1, 0], [1, 1, 1], [0, 1, 0]], ["##", "#."], orient="free")
    assert covered(tiling) == [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 1)]
    assert [piece.name for piece in tiling.pieces] == ["L3", "L3"]
    assert len(tc.compose("hexagon:2", "lozenge", lattice="triangle", copies="any", orient="free").pieces) == 12


@pytest.mark.filterwarnings("ignore::tilecount.Note")
@pytest.mark.parametrize("seed", range(20))
def test_a_maze_agrees_with_a_plain_search(seed):
    chance = random.Random(seed)
    free = {cell for cell in rectangle(9, 11) if chance.random() < 0.65}
    maze = [[int((row, col) not in free) for col in range(11)] for row in range(9)]
    start, goal = chance.sample(sorted(free), 2)
    steps, queue = {start: 0}, deque([start])
    while queue:
        row, col = cell = queue.popleft()
        for near in {(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)} & free - steps.keys():
            steps[near] = steps[cell] + 1
            queue.append(near)

    assert tc.flood(maze, start) == steps.keys()
    path = tc.shortest_path(maze, start, goal)
    if goal not in steps:
        assert path is None
        return
    assert (path[0], path[-1], len(path)) == (start, goal, steps[goal] + 1)
    assert set(path) <= free and all(math.dist(*step) == 1 for step in pairwise(path))


def test_a_maze_names_what_it_lacks():
    with pytest.raises(ValueError, match="no goal; give `goal`"):
        tc.shortest_path(["S."])
    with pytest.raises(ValueError, match="`start` '0,1' is in a wall"):
        tc.flood([[0, 1, 0]], (0, 1))


def test_a_sweep_has_its_cases_in_order():
    params = {"sides": [(1, 2), "1..3"], "r": range(2, 7, 2), "c": "1..{r}"}
    rows = tc.sweep("{r}x{c}", params, squares="{sides}")
    cases = [(sides, r, c) for sides in ["1,2", "1..3"] for r in [2, 4, 6] for c in range(1, r + 1)]
    assert [(row["sides"], row["r"], row["c"]) for row in rows] == cases
    assert [row["count"] for row in rows] == [tc.count((r, c), squares=sides) for sides, r, c in cases]


def test_a_sweep_has_a_row_for_each_k():
    rows = tc.sweep("{n}x3", {"n": [2, 3]}, tiles="domino", by="total")
    assert [(row["k"], row["count"], row["log"]) for row in rows] == [(3, 3, math.log(3)), (None, 0, -math.inf)]


def test_a_frame_stays_exact_beside_a_case_that_failed():
    with pytest.warns(tc.Note, match="1 of the cases hit a limit"):
        rows = tc.sweep("{board}", {"board": ["12x12", "100x100", "3000x3"]}, squares=[1, 2], memory="64MiB")
    frame = pd.DataFrame(rows)
    assert list(frame["status"]) == ["ok", "memory", "ok"]
    assert list(frame["count"].dropna()) == [tc.count(board, squares=[1, 2]) for board in ["12x12", "3000x3"]]
    assert frame["log"].dtype == float and frame["log"][2] == pytest.approx(math.log(frame["count"][2]))


@pytest.mark.parametrize("params", [{"n": []}, {"n": ["1;2"]}, {"log": [1]}, {"n": [1], "m": [1]}, {"n": [1, 1]}])
def test_bad_parameters_are_refused(params):
    with pytest.raises(ValueError, match="`params`"):
        tc.sweep("{n}x2", params, tiles="domino")


def test_an_engine_that_runs_out_of_time_has_a_row():
    # Backtracking would take years, and the limit is doubled until `memo` has had enough.
    timeout, fast = 0.125, {"status": None}
    while fast["status"] != "ok":
        timeout *= 2
        with contextlib.suppress(TimeoutError):
            slow, fast = tc.compare("12x12", squares=[1, 2], engines=["backtrack", "memo"], timeout=timeout)
    assert (slow["status"], slow["count"].is_nan(), slow["speedup"]) == ("timeout", True, None)
    assert fast["count"] == tc.count("12x12", squares=[1, 2]) and fast["speedup"] > 1


def test_pandas_loses_no_count_in_json():
    counts = pd.DataFrame(tc.sweep("{n}x{n}", {"n": [3, 12]}, squares=[1, 2]))["count"]
    expected = [5, tc.count("12x12", squares=[1, 2])]
    assert json.loads(counts.to_json(orient="records")) == [{"value": count} for count in expected]
    assert json.loads(counts.to_json(orient="records", default_handler=int)) == expected


def test_pandas_does_not_wrap_counts_around():
    frame = pd.DataFrame(tc.sweep("{n}x{n}", {"n": [13]}, squares=[1, 2], by="2x2"))
    assert frame["count"].apply(round).sum() == 69645620389200894313
    by_k = tc.count("13x13", squares=[1, 2], by="2x2")
    assert frame["count"].sum() == 69645620389200894313
    assert (frame["count"] * frame["k"]).sum() == tc.count("13x13", squares=[1, 2], sum="2x2")
    assert frame["count"].cumsum().iloc[-1] == 69645620389200894313
    assert frame.groupby(frame["k"] % 4)["count"].sum().sum() == 69645620389200894313
    assert frame["count"].map(lambda count: count + 1).sum() == 69645620389200894313 + len(by_k)
    assert (frame["count"] ** 2).max() == max(by_k.values()) ** 2
    assert pd.DataFrame(tc.compare("8x8", tiles="domino", engines="memo"))["count"].prod() ** 3 == 12988816**3


def test_a_count_in_a_row_does_what_an_int_does():
    (count,) = [row["count"] for row in tc.sweep("{n}x{n}", {"n": [4]}, tiles="domino")]
    assert (repr(count), f"{count:>4,}", int(count), float(count)) == ("36", "  36", 36, 36.0)
    assert {36: "found"}[count] == "found" and len(range(count)) == 36 and count.bit_length() == 6
    assert (100 - count, count / 8, divmod(count, 7), pow(count, 2, 7), 2**count) == (64, 4.5, (5, 1), 1, 2**36)
    assert 35 < count <= 36.0 and count != "36" and math.isqrt(count) == 6
    assert pickle.loads(pickle.dumps(count)) == 36


@pytest.mark.parametrize(
    "make",
    [
        lambda: tc.solve("6x10", tiles="pentominoes:1", place="X5@1,1"),
        lambda: tc.solve("3x3x3", tiles="soma:1"),
        lambda: tc.solve("1x1x2", tiles="1x1x2"),
        lambda: tc.solve("2x5", pieces="AAA\n\nBBBBB\n\nCC\n"),
        lambda: tc.sample("4x4", tiles="domino", wrap="klein", remove=(0, range(2))),
        lambda: tc.sample("hexagon:2", lattice="triangle", tiles="lozenge"),
        lambda: tc.sample("1x2", lattice="hex", tiles="dihex"),
        lambda: tc.sample("3x3", tiles="L3", pack=True),
        lambda: tc.compose("2x3", "L3", orient="rotate"),
        lambda: tc.solve("Jan Feb +\n1 2 3\n", tiles="2x2", remove="3"),
    ],
)
def test_a_tiling_can_be_pickled(make):
    tiling = make()
    copy = pickle.loads(pickle.dumps(tiling))
    assert (copy, str(copy), copy.svg()) == (tiling, str(tiling), tiling.svg())


def test_a_pickle_of_the_first_version_opens():
    stored = (Path(__file__).parent / "data" / "tiling-1.pickle").read_bytes()
    assert str(pickle.loads(stored)) == "BBBDD\nAAACC"


def test_a_pickle_of_the_second_version_opens_with_its_words():
    tiling = pickle.loads((Path(__file__).parent / "data" / "tiling-2.pickle").read_bytes())
    assert str(tiling) == "OO.\nOO#" and ">Sun</text>" in tiling.svg()


def test_a_dlx_file_and_a_thin_board_are_counted(tmp_path):
    path = tmp_path / "small.dlx"
    path.write_text("a b | x\na x\nb x\nb\na b\n")
    assert tc.count(path) == tc.count(str(path), engine="tree") == 2
    with pytest.raises(ValueError, match="`tiles` and a .dlx file"):
        tc.count(path, tiles="domino")
    corridor = {"remove": "1..199,1..199", "tiles": "monomino,domino"}
    assert tc.count("200x200", **corridor) == tc.count("1x399", tiles="monomino,domino")
    assert tc.estimate("200x200", engine="tree", **corridor).engine == "tree"


def test_several_columns_are_keyed_by_tuples():
    assert tc.count("3x3", squares="all", by="each") == {(0, 0, 1): 1, (5, 1, 0): 4, (9, 0, 0): 1}
    assert tc.count("3x3", squares="all", by=["2x2", "total"], most=True) == {(1, 6): 4}
    rows = tc.sweep("{n}x{n}", {"n": [1, 2]}, squares="all", by="each")
    assert [row["k"] for row in rows] == [(1,), (0, 1), (4, 0)]
