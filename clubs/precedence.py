"""Letting a round go ahead of a big page. Threads share one interpreter, and a round must win it back at each query."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_urgent: set[int] = set()
_changed = threading.Condition()
_patient_until: ContextVar[float] = ContextVar("patient_until", default=0)


@contextmanager
def urgently() -> Iterator[None]:
    _urgent.add(threading.get_ident())
    try:
        yield
    finally:
        with _changed:
            _urgent.discard(threading.get_ident())
            _changed.notify_all()


@contextmanager
def patiently(seconds: float) -> Iterator[None]:
    """For so long from now, this thread stops at each `give_way` while another has urgent work."""
    before = _patient_until.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _patient_until.reset(before)


def give_way() -> None:
    """Call it between the steps of long work, and hold no lock that a write might need."""
    if _urgent and threading.get_ident() not in _urgent:
        with _changed:
            _changed.wait_for(lambda: not _urgent, _patient_until.get() - time.monotonic())
