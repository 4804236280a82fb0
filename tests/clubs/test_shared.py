from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import pytest

from clubs import shared


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(at=100.0)
    monkeypatch.setattr(shared, "time", SimpleNamespace(monotonic=lambda: now.at))
    return now


def ask(copies, clock, truth, times=1):
    for _ in range(times):
        clock.at += 0.001
        answer = copies.get("key", lambda old: truth)
    return answer


def test_without_a_crowd_a_change_is_seen_at_once(clock):
    copies = shared.Shared(most=1)
    assert [ask(copies, clock, truth) for truth in "abc"] == ["a", "b", "c"]


def test_crowd_shares_a_copy_for_a_second_and_no_longer(clock):
    copies = shared.Shared(most=1)
    ask(copies, clock, "old", shared.CROWD)
    assert ask(copies, clock, "new", 900) == "old"
    assert ask(copies, clock, "new", 101) == "new"


def test_crowd_gets_the_old_copy_while_one_works_the_new_one_out_but_never_for_two_seconds(clock):
    copies, began, may_end = shared.Shared(most=1), Event(), Event()

    def slowly(old):
        began.set()
        may_end.wait(30)
        return "new"

    ask(copies, clock, "old", shared.CROWD)
    clock.at += 0.9
    ask(copies, clock, "old", shared.CROWD)
    clock.at += 0.2
    with ThreadPoolExecutor() as pool:
        pool.submit(copies.get, "key", slowly)
        began.wait(30)
        assert ask(copies, clock, "second rendering", 500) == "old"
        clock.at += 0.3
        late = pool.submit(copies.get, "key", lambda old: "second rendering")
        may_end.set()
        assert late.result() == "new"


def test_least_used_copy_is_dropped():
    copies = shared.Shared(most=2)
    for key in "abac":
        copies.get(key, lambda old: "kept")
    assert [copies.get(key, lambda old: old) for key in "acb"] == ["kept", "kept", None]
