"""Each way to give a board or a keyword means what the command's words do."""

import gzip
import subprocess
import sys
import sysconfig
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tilecount as tc

PROGRAM = Path(sysconfig.get_path("scripts")) / "tilecount"
MATRIX = [[1, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 1]]
ROWS = ["#....", ".....", "....#"]


def program(words):
    return subprocess.run([PROGRAM, *words.split()], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "board",
    [
        ROWS,
        tuple(ROWS),
        [row + "\n" for row in ROWS],
        [list(row) for row in ROWS],
        "\n".join(ROWS),
        "\n    " + "\n    ".join(ROWS) + "\n    ",
        "\r\n".join(ROWS).encode("utf-16"),
        MATRIX,
        [np.array(row) for row in MATRIX],
        np.array(ROWS),
        np.array(MATRIX) * 1.0,
        np.array(MATRIX, dtype=bool),
        np.array(MATRIX, dtype=object),
        np.array(MATRIX).T,
        pd.DataFrame(MATRIX),
    ],
    ids=lambda board: type(board).__name__,
)
def test_every_form_of_a_board_has_one_count(board):
    assert tc.count(board, squares=[1, 2]) == 12


def test_a_path_is_a_file_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["8x8", "-", "--help"]:
        Path(name).write_text("\n".join(ROWS))
        assert tc.count(Path(name), squares="1,2") == 12


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame])
@pytest.mark.parametrize(
    ("board", "free", "tilings"),
    [
        ([[1.0, 1.0], [0, 0], [0, 0]], None, 2),
        ([[2, 2], [0, 0], [0, 0]], 0, 2),
        ([[2, 2], [0, 0], [0, 0]], "0,2", 3),
        ([[2, 2], [0, 0], [0, 0]], [0, 2], 3),
        ([[255], [255]], 255, 1),
        ([[0, 3], [0, 255]], 0, 1),
        ([[True, True], [True, True]], True, 2),
        ([["floor", "floor"], ["floor", "floor"], ["wall", "wall"]], "floor", 2),
        ([["o", "o"], ["o", "o"], ["*", "*"]], "o", 2),
    ],
)
def test_an_arrays_cells_are_never_guessed_at(form, board, free, tilings):
    assert tc.count(form(board), free=free, tiles="domino") == tilings


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame])
@pytest.mark.parametrize(
    "call",
    [
        lambda grid: tc.count(grid, tiles="domino"),
        lambda grid: tc.flood(grid, (0, 0)),
        lambda grid: tc.compose(grid, "1x1"),
    ],
)
@pytest.mark.parametrize("other", [255, 0.5, -1])
def test_a_value_other_than_0_and_1_is_refused(form, call, other):
    with pytest.raises(ValueError, match=f"{other}, which is neither 0 nor 1; compare first"):
        call(form([[0, 0, 0, 0], [other, other, other, other]]))


@pytest.mark.parametrize("board", [(2, 2, 2), np.zeros((2, 2, 2)), [[[0, 0]] * 2] * 2, [["..", ".."]] * 2])
def test_three_dimensions_are_cubes(board):
    assert tc.count(board, tiles="1x1x2") == 9


def test_an_array_may_be_of_balls():
    pyramid = np.ones((3, 3, 3))
    for layer in range(3):
        pyramid[layer, : layer + 1, : layer + 1] = 0
    assert tc.count(pyramid, lattice="ball", tiles="domino") == 128
    tiling = tc.solve("pyramid:3", lattice="ball", tiles="domino")
    covered = sorted(cell for piece in tiling.pieces for cell in piece.cells)
    assert np.array_equal(covered, np.argwhere(pyramid == 0))


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        (dict(squares=range(1, 4), mod=1e9 + 7), "--squares 1..3 --mod 1000000007"),
        (dict(squares=range(1, 6, 2)), "--squares 1,3,5"),
        (dict(squares=np.array([1, 2]), mod=np.int64(97)), "--squares 1,2 --mod 97"),
        (dict(squares={1: range(30, 40), 2: 1}), "--squares 1:30..39,2:1"),
        (dict(tiles=["L3", "##"], remove=(0, 1)), "--tiles L3,## --remove 0,1"),
        (dict(tiles="domino", remove=[(0, 0), "0,1"]), "--tiles domino --remove 0,0..1"),
        (dict(tiles="domino", remove=np.array([[1, 2], [1, 3]])), "--tiles domino --remove 1,2..3"),
        (dict(tiles="domino", remove=[], place="##@0,1"), "--tiles domino --place ##@0,1"),
        (dict(squares="1,2", remove=(range(0, 4, 2), 1)), "--squares 1,2 --remove 0,1 --remove 2,1"),
        (dict(tiles="L3:11", optional=(0, range(3))), "--tiles L3:11 --optional 0,0..2"),
        (dict(squares=1, pieces={"a": [[1, 1], [1, 0]], "b": ["###"]}), "--squares 1 --tiles L3:1,1x3:1"),
        (dict(tile_file=[[(0, 0), (0, 1), (0, 2)]]), "--tiles 1x3"),
        (dict(tile_file="##\n#.\n", orient="rotate"), "--tiles L3 --orient rotate"),
        (dict(squares=1, pieces=["##\n#.\n", "###\n"]), "--squares 1 --tiles L3:1,1x3:1"),
        (dict(squares=[1, 2], weight={"2x2": 3}), "--squares 1,2 --weight 2x2=3"),
        (dict(squares=2, pack=True, rule=["maximal"]), "--squares 2 --pack --rule maximal"),
        (dict(squares=1, apart=(1, 2), dominate="king"), "--squares 1 --apart knight --dominate king"),
        (dict(squares=1, apart=["edge", (1, 1)]), "--squares 1 --apart king"),
        (dict(tiles="domino", wrap="torus", distinct=False, by=None), "--tiles domino --wrap torus"),
        (dict(tiles="domino", distinct="turns"), "--tiles domino --distinct=turns"),
        (dict(squares=[1, 2], symmetric=["diagonal", "half-turn"]), "--squares 1,2 --symmetric diagonal,half-turn"),
        (dict(tiles="domino", sum="total", verify=True), "--tiles domino --sum total"),
        (dict(tiles="domino", threads=1, memory=2**26, timeout=timedelta(minutes=5)), "--tiles domino"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_keywords_are_the_commands_options(keywords, words):
    assert tc.count((6, 6), **keywords) == int(program(f"count 6x6 {words}").stdout) > 0


@pytest.mark.parametrize(
    ("board", "keywords", "kind", "cause"),
    [
        ("4x4", dict(tiles="Q9"), ValueError, "`tiles`: .*Q9"),
        ("4x4", dict(tiles=[]), ValueError, "no tiles"),
        ("4x4", dict(tile="domino"), TypeError, "did you mean 'tiles'"),
        ("4x4", dict(squares=[1.5]), ValueError, "`squares`"),
        ("4x4", dict(squares=True), TypeError, "`squares`"),
        ("4x4", dict(squares=1, mod=float(2**61 - 1)), ValueError, "give an int"),
        ("4x4", dict(squares=1, distinct="no"), TypeError, "True or False"),
        ("4x4", dict(squares=1, remove=(-1, 0)), ValueError, "outside"),
        ("4x4", dict(squares=1, fewest=True, most=True), ValueError, "`fewest`"),
        ("4x4", dict(squares=1, free=".", threshold=9), ValueError, "`threshold"),
        ("4x4", dict(tiles="\x1b[2J"), ValueError, r"\\u\{1b\}"),
        ("--squares=1", dict(squares=1), ValueError, "no file"),
        (Path("nowhere.txt"), dict(squares=1), ValueError, "nowhere.txt"),
        ([0, 0, 0], dict(squares=1), ValueError, "2 dimensions"),
        ([[0, 0], [0]], dict(squares=1), ValueError, "equally long"),
        ([[0, None]], dict(squares=1), ValueError, "None"),
        ([[0, float("nan")]], dict(squares=1), ValueError, "NaN"),
        (np.array([[0, np.nan]]), dict(squares=1), ValueError, "NaN"),
        (np.ma.array([[0, 0]], mask=[[0, 1]]), dict(squares=1), ValueError, "masked"),
        ([(0, 0), (0, 1)], dict(squares=1), ValueError, "`read_as` coordinates"),
        ([["floor", "wall"]], dict(squares=1), ValueError, "`free`"),
        (MATRIX, dict(tiles="dihex", lattice="hex"), ValueError, "an array is of squares"),
        ("4x4", dict(tiles=["##", "#."]), ValueError, "rows of one tile"),
        ("4x4", dict(tile_file={"##\n": 1}), ValueError, "is not read"),
        ("4x4", dict(pieces=[[[1, 2, 1]]]), ValueError, "one connected piece"),
        ("4x4", dict(squares=1, remove=np.where(np.array(MATRIX))), ValueError, "argwhere"),
        (8, dict(squares=1), TypeError, "not int"),
        ("40x40", dict(squares=[1, 2], memory="64MiB"), MemoryError, "`memory`"),
        ("12x12", dict(squares=[1, 2], engine="backtrack", timeout=0.01), TimeoutError, "time limit"),
        ("aztec:1000000000", dict(tiles="domino"), tc.SizeError, "cells"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_a_refusal_has_its_class_and_names_its_cause(board, keywords, kind, cause):
    with pytest.raises(kind, match=cause):
        tc.count(board, **keywords)


def test_a_board_may_be_coordinates_words_or_a_start_position():
    assert tc.count(np.argwhere(np.ones((3, 4))), tiles="domino") == 11
    assert tc.count({(0, 0), (0, 1), (1, 0), (1, 1)}, tiles="domino", read_as="coordinates") == 2
    assert tc.count([["Jan", "Feb", None], [1, 2, 3]], tiles="L3", remove=["feb", 3]) == 1
    assert tc.count(["AA.", "A.."], pieces="AA BB C\nA\n") == 2


def test_a_puzzle_of_burrtools_is_a_board_with_its_pieces(tmp_path):
    path = tmp_path / "rod.xmpuzzle"
    shapes = '<voxel x="3" y="1" z="1">+#+</voxel><voxel x="2" y="1" z="1">##</voxel>'
    problem = '<problem><shapes><shape id="1" count="1"/></shapes><result id="0"/></problem>'
    path.write_bytes(
        gzip.compress(f"<puzzle><shapes>{shapes}</shapes><problems>{problem * 2}</problems></puzzle>".encode())
    )
    assert tc.count(path, problem=2) == 2
    with pytest.raises(ValueError, match="`problem`"):
        tc.count(path)


def test_a_note_is_a_warning_at_the_callers_line(capfd):
    with pytest.warns(tc.Note, match="skipped the title") as notes:
        assert tc.count(["Kitchen floor", *ROWS], squares=[1, 2]) == 12
    assert [note.filename for note in notes] == [__file__]
    assert capfd.readouterr() == ("", "")


def test_the_command_is_the_program():
    assert program("--version").stdout == f"tilecount {tc.__version__}\n"
    assert program("count 4x4 --tiles Q9").returncode == 2
    assert program("count 100x100 --squares 1,2 --memory 64MiB").returncode == 3
    # Python's own memory does not count against the limit.
    assert program("count 200x8 --squares 1,2 --memory 1MiB --mod 1").stdout == "0\n"
    assert subprocess.check_output([sys.executable, "-m", "tilecount", "count", "2x2", "--squares=1,2"]) == b"2\n"


def test_a_users_text_is_not_taken_for_a_keyword():
    with pytest.raises(ValueError, match="there is no file 'my --wrap board'"):
        tc.count("my --wrap board", squares=1)


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: tc.sample("2x2", squares=1, seed=-1), ValueError, "`seed`"),
        (lambda: tc.solve("2x2", squares=1, seed=2**64), ValueError, "`seed`"),
        (lambda: tc.solve("2x2", squares=1, number=-3), ValueError, "`number`: give 1 or more"),
        (lambda: tc.recurrence(2, squares=1, step=0), ValueError, "`step`"),
        (lambda: tc.recurrence("wide", squares=1), ValueError, "`cols`"),
        (lambda: tc.compare("2x2", squares=1, engines=["memo", "fast"]), ValueError, "`engines`: 'fast'"),
        (lambda: tc.compose("2x2", "1x2", copies=0), ValueError, "`copies`"),
        (lambda: tc.shortest_path(["SE"], outside="yes"), TypeError, "`outside`"),
        (lambda: tc.sweep("{k}x2", {"k": [2]}, squares=1, by="total"), ValueError, "`params` k"),
        (lambda: tc.count("2x2", squares=1, progress=3), TypeError, "`progress`"),
    ],
)
def test_a_functions_own_argument_is_named_in_its_refusal(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


def test_a_scratch_folder_is_taken_as_it_stands(tmp_path):
    folder = tmp_path / "s{1}"
    with pytest.raises(ValueError, match=r"s\{1\}"):
        tc.sweep("2x{n}", {"n": [2]}, tiles="domino", scratch=folder)
    with pytest.raises(ValueError, match="`scratch` is empty"):
        tc.count("2x2", tiles="domino", scratch="")


def test_a_name_that_is_not_utf8_is_bad_input():
    with pytest.raises(ValueError, match="utf-8"):
        tc.count(Path("b\udcff.txt"), tiles="domino")
