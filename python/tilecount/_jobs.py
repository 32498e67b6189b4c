"""Waiting for the library's work, with an eye on signals, notes and progress."""

from collections.abc import Callable, Generator
from time import monotonic
from typing import Any, TypeAlias

from . import _errors
from ._native import Failure, Job, Template
from ._request import Request

Start: TypeAlias = Callable[[Template], Job]
"""Starts the job that asks one of the library's questions."""

# Ctrl-C waits no longer than this to be seen.
NAP_SECONDS = 0.05
REPORT_SECONDS = 0.1
# Work that is stopped has this long to free its memory. Then it is left to end in the background.
GRACE_SECONDS = 0.5


def answer(request: Request, start: Start) -> Any:
    """Gives the only answer, or None if there is none."""
    job = _start(request, start)
    try:
        only = _Watch(job, request).next_answer()
    except BaseException:
        _stop(job)
        raise
    _report_the_end(request)
    return only


def answers(request: Request, start: Start, convert: Callable[[Any], Any]) -> list[Any]:
    """Gives all the answers. An exception carries those that were finished, as `partial`."""
    job = _start(request, start)
    finished = []
    try:
        watch = _Watch(job, request)
        while (found := watch.next_answer()) is not None:
            finished.append(found)
        _report_the_end(request)
    except BaseException as error:
        finished += _stop(job)
        vars(error)["partial"] = convert(finished)
        raise
    return list(convert(finished))


def stream(request: Request, start: Start, convert: Callable[[Any], Any]) -> Generator[Any, None, None]:
    """Gives each answer as it is asked for. Bad input is refused now, and dropping the iterator stops the work."""
    job = _start(request, start)
    watch = _Watch(job, request)
    try:
        watch.wait_until_input_is_read()
    except BaseException:
        _stop(job)
        raise

    def each_answer() -> Generator[Any, None, None]:
        try:
            yield from map(convert, iter(watch.next_answer, None))
        finally:
            job.stop()
        _report_the_end(request)

    return each_answer()


def _start(request: Request, start: Start) -> Job:
    return _errors.checked(lambda: start(request.template))


def _report_the_end(request: Request) -> None:
    if request.progress is not None:
        request.progress(1.0)


class _Watch:
    def __init__(self, job: Job, request: Request) -> None:
        self._job = job
        self._progress = request.progress
        self._last_report = monotonic()

    def next_answer(self) -> Any:
        """Gives the next answer, or None once there are no more."""
        while True:
            event, found = self._wait()
            if event in ("answer", "end"):
                return found

    def wait_until_input_is_read(self) -> None:
        """Only a job that gives tilings says when its input is read."""
        while self._wait()[0] != "read":
            pass

    def _wait(self) -> tuple[str, Any]:
        self._report_if_due()
        try:
            return _errors.checked(lambda: self._job.wait(NAP_SECONDS))
        finally:
            self._pass_on_notes()

    def _pass_on_notes(self) -> None:
        for note in self._job.take_notes():
            _errors.warn(note)

    def _report_if_due(self) -> None:
        if self._progress is not None and monotonic() - self._last_report >= REPORT_SECONDS:
            self._progress(self._job.progress())
            self._last_report = monotonic()


def _stop(job: Job) -> list[Any]:
    """Waits for any checkpoint to be saved, and gives the answers that were still on their way."""
    job.stop()
    late = []
    deadline = monotonic() + GRACE_SECONDS
    event = "none"
    while event != "end" and (monotonic() < deadline or job.has_unsaved_work()):
        try:
            event, found = job.wait(NAP_SECONDS)
        except (Failure, RuntimeError):
            break
        except MemoryError:
            # The system is short of memory, which the work may yet give back.
            continue
        if event == "answer":
            late.append(found)
    return late
