"""Ctrl-C, progress, threads and processes."""

import contextlib
import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import tilecount as tc

# On a board of 20x20, this count would never end.
ENDLESS = dict(squares=[1, 2], engine="backtrack")
# On a board of 900,000 rows this count takes hours, and its progress rises from the start.
STEADY = dict(squares=[1, 2], mod=1009, engine="split")


class Enough(Exception):
    """A test raises this from `progress`, to stop the call."""


@pytest.mark.parametrize(
    "call",
    [
        lambda: tc.count("20x20", **ENDLESS),
        lambda: tc.sweep("{n}x20", {"n": [20, 21]}, **ENDLESS),
        lambda: tc.compare("20x20", squares=[1, 2], timeout="1h"),
        lambda: tc.sample("3x3", squares=[1, 2], number=10**12),
    ],
)
def test_ctrl_c_stops_a_call(call):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        # The call never ends, so any delay will do. The timer's thread could not run if the call held the GIL.
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        call()
    signal.signal(signal.SIGINT, before)


def test_progress_rises_to_one():
    fractions = []

    def until_under_way(fraction):
        fractions.append(fraction)
        if fraction > 0:
            raise Enough

    with pytest.raises(Enough):
        tc.count("900000x28", **STEADY, progress=until_under_way)
    assert 0 < fractions[-1] < 1
    tc.count("2x2", squares=1, progress=fractions.append)
    assert fractions[-1] == 1


def test_a_stopped_sweep_keeps_its_finished_rows():
    def stop_at_the_last_case(fraction):
        if fraction >= 2 / 3:
            raise Enough

    with pytest.raises(Enough) as stopped:
        tc.sweep("{n}x{n}", {"n": [2, 3, 20]}, **ENDLESS, progress=stop_at_the_last_case)
    assert [row["count"] for row in stopped.value.partial] == [2, 5]


def test_a_stopped_count_saves_its_checkpoint(tmp_path):
    def stop_once_under_way(fraction):
        if 0 < fraction < 1:
            raise Enough

    # The board is lengthened until the count lasts long enough to be stopped with its table of a few mebibytes.
    for doublings in range(10):
        problem = dict(board=(28, 300 << doublings), remove=(0, 0), squares=[1, 2], mod=1009)
        file = tmp_path / f"{doublings}.ckpt"
        with contextlib.suppress(Enough):
            tc.count(**problem, checkpoint=file, progress=stop_once_under_way)
        if file.stat().st_size > 2**20:
            break
    else:
        pytest.fail("no count saved its table")
    assert tc.count(**problem, checkpoint=file) == tc.count(**problem)


def test_threads_get_their_own_answers():
    def count(rows):
        return tc.count((rows, 12), squares=[1, 2])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(40))) == list(map(count, range(40)))


SHARING = """
import sys, tilecount as tc
from concurrent.futures import ThreadPoolExecutor
def peak():
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) >> 10
def count(_):
    return tc.count("34x34", squares=[1, 2], mod=1009, memory="100MiB", threads=1)
before = peak()
with ThreadPoolExecutor(6) as pool:
    print(len(set(pool.map(count, range(6)))), peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_threads_share_the_memory():
    """Each count takes about 60 MiB, so only one at a time fits the budget."""
    output = subprocess.run([sys.executable, "-c", SHARING], capture_output=True, text=True, check=True).stdout
    different_answers, mebibytes = map(int, output.split())
    assert different_answers == 1 and mebibytes < 160


def count_of_square(side):
    return tc.count((side, side), squares=[1, 2])


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_can_count():
    expected = [count_of_square(side) for side in (24, 25)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(count_of_square, (24, 25)) == expected


def count_beside_nothing():
    return tc.count("28x28", squares=[1, 2], mod=1009, memory="12MiB", engine="split")


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_does_not_wait_for_its_parents_calls():
    expected = count_beside_nothing()

    def fork_once_under_way(fraction):
        if fraction > 0:
            with multiprocessing.get_context("fork").Pool(1) as pool:
                # The time limit only guards against a hang.
                assert pool.apply_async(count_beside_nothing).get(timeout=600) == expected
            raise Enough

    with pytest.raises(Enough):
        tc.count("900000x32", **STEADY, progress=fork_once_under_way)
