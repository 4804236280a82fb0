"""Running the web server, the workers and beat side by side, and stopping them together."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from clubs.models import Job

GRACE_SECONDS = 5
_PR_SET_PDEATHSIG = 1


def commands(host: str, port: int) -> dict[str, list[str]]:
    # -P keeps the current folder off the path, so that a stray `league` or `celery.py` there is never imported.
    python = [sys.executable, "-P", "-m"]
    celery = [*python, "celery", "--app=league.site.celery", "--quiet"]
    worker = [*celery, "worker", "--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    web = [
        *python,
        "granian",
        "--interface=wsgi",
        "--blocking-threads=8",
        "--no-ws",
        "--workers-kill-timeout=2",
        "--log-level=error",
        f"--log-config={Path(__file__).with_name('granian_logs.json')}",
    ]
    return {
        "web server": [*web, f"--host={host}", f"--port={port}", "league.site.wsgi:application"],
        **{f"{queue} worker": [*worker, f"--queues={queue}", f"--hostname={queue}@%h"] for queue in Job.Queue.values},
        "scheduler": [*celery, "beat"],
    }


class Processes:
    """Child processes, each in a group of its own, so that Ctrl-C reaches us alone and we stop them in order."""

    def __init__(self, environment: Mapping[str, str]):
        self.environment = {**os.environ, **environment}
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, command: list[str]) -> None:
        self.running[name] = subprocess.Popen(
            command,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            start_new_session=True,
            preexec_fn=lambda: _prepare(name),
        )

    def first_stopped(self) -> str | None:
        return next((name for name, process in self.running.items() if process.poll() is not None), None)

    def __enter__(self) -> "Processes":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        for process in self.running.values():
            process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for process in self.running.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _prepare(name: str) -> None:
    if name == "bots worker":
        os.nice(10)  # On a laptop with few cores, a score report comes before a bot's thinking.
    _end_with_parent()


def _end_with_parent() -> None:
    """On Linux, a child is told to stop even if `serve` is killed outright."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
