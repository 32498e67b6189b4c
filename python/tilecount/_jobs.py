"""Waiting for the library's work, with an eye on signals, notes and progress."""

from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any

from . import _errors
from ._native import Failure, Job
from ._request import Request

# The longest that Ctrl-C waits to be seen.
NAP_SECONDS = 0.05
REPORT_SECONDS = 0.1
# Work that is stopped has this long to free its memory. Then it is left to end in the background.
GRACE_SECONDS = 0.5


def answer(request: Request) -> Any:
    """The only answer, or None if there is none."""
    job = _start(request)
    try:
        only = _Watch(job, request).next_answer()
    except BaseException:
        _stop(job)
        raise
    _report_the_end(request)
    return only


def answers(request: Request, convert: Callable[[Any], Any]) -> list[Any]:
    """All the answers. An exception carries those that were finished, as `partial`."""
    job = _start(request)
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


def stream(request: Request) -> Iterator[Any]:
    """Each answer as it is asked for. The work starts at the first, and stops when the iterator is dropped."""
    job = _start(request)
    try:
        yield from iter(_Watch(job, request).next_answer, None)
    finally:
        job.stop()
    _report_the_end(request)


def _start(request: Request) -> Job:
    return Job(request.command, request.words(), request.files)


def _report_the_end(request: Request) -> None:
    if request.progress is not None:
        request.progress(1.0)


class _Watch:
    def __init__(self, job: Job, request: Request) -> None:
        self._job = job
        self._progress = request.progress
        self._last_report = monotonic()

    def next_answer(self) -> Any:
        """None once there are no more."""
        while True:
            self._report_if_due()
            try:
                found, has_ended = self._job.wait(NAP_SECONDS)
            except Failure as failure:
                self._pass_on_notes()
                raise _errors.exception(failure) from None
            self._pass_on_notes()
            if found is not None or has_ended:
                return found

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
    has_ended = False
    while not has_ended and (monotonic() < deadline or job.has_unsaved_work()):
        try:
            found, has_ended = job.wait(NAP_SECONDS)
        except (Failure, RuntimeError):
            break
        if found is not None:
            late.append(found)
    return late
