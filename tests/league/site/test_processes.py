import pytest

from league.site.processes import WEB_SERVER, KeepsDying, Processes
from tests.server import wait_for


def test_web_server_that_keeps_dying_is_given_up_in_one_line():
    said = []
    with Processes({}, said.append, pauses=(0, 0)) as processes:
        processes.start(WEB_SERVER, ["false"])
        with pytest.raises(KeepsDying, match=r"^The web server has stopped 3 times in a row \(exit status 1\), so"):
            wait_for(processes.keep_running)
    assert said == ["The web server stopped (exit status 1). Starting it again."] * 2


def test_worker_that_keeps_dying_leaves_the_web_server_running():
    said = []
    with Processes({}, said.append, pauses=(0,)) as processes:
        processes.start(WEB_SERVER, ["sleep", "600"])
        processes.start("bots worker", ["false"])
        wait_for(lambda: processes.keep_running() or said[1:])
        assert [child.process.poll() for child in processes.children] == [None, 1]
    assert "Scores are still taken" in said[1]


def test_child_is_not_started_again_until_its_pause_is_over():
    said = []
    with Processes({}, said.append, pauses=(600,)) as processes:
        processes.start(WEB_SERVER, ["false"])
        first = processes.children[0].process
        wait_for(lambda: processes.keep_running() or said)
        processes.keep_running()
        assert processes.children[0].process is first
