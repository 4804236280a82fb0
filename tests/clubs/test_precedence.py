import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from clubs.precedence import give_way, patiently, urgently

FOR_EVER = 3600


@contextmanager
def urgent_work_elsewhere():
    began, may_end = threading.Event(), threading.Event()

    def work():
        with urgently():
            began.set()
            may_end.wait()

    with ThreadPoolExecutor() as pool:
        pool.submit(work)
        began.wait()
        try:
            yield pool, may_end
        finally:
            may_end.set()


def long_work(patience):
    with patiently(patience):
        give_way()
    return "done"


def test_patient_work_waits_until_the_urgent_work_has_ended():
    with urgent_work_elsewhere() as (pool, may_end):
        waiting = pool.submit(long_work, FOR_EVER)
        with pytest.raises(TimeoutError):
            waiting.result(0.1)
        may_end.set()
        assert waiting.result(30) == "done"


@pytest.mark.parametrize("patience", [0, 0.01])
def test_it_goes_on_when_its_patience_runs_out(patience):
    with urgent_work_elsewhere() as (pool, _may_end):
        assert pool.submit(long_work, patience).result(30) == "done"


def test_urgent_work_never_gives_way():
    with urgent_work_elsewhere() as (pool, _may_end):
        assert pool.submit(urgently()(long_work), FOR_EVER).result(30) == "done"


def test_urgent_work_that_fails_keeps_nobody_waiting():
    with ThreadPoolExecutor(1) as pool:
        assert isinstance(pool.submit(urgently()(lambda: 1 / 0)).exception(), ZeroDivisionError)
    assert long_work(FOR_EVER) == "done"
