"""Running the web server, the workers and beat side by side: starting again any that stops, and stopping together."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import TracebackType

WEB_SERVER = "web server"
GRACE_SECONDS = 5
PAUSES = (0, 1, 2, 4, 8)
"""The seconds before each new start. A child that outlasts them all keeps dying."""
STEADY_SECONDS = 60
"""A child that has lived this long starts with a clean record."""

# glibc would give each thread a heap of its own, and NumPy each core a thread.
_LEAN = {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}

# A shell waits in the child's group, on a pipe that only we hold. However we end, the pipe closes and it kills the
# group. Linux's PDEATHSIG wouldn't reach granian's worker, which is a grandchild, and macOS has nothing like it.
_LIFELINE = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -s KILL 0) & exec "$@" 3<&-'


class KeepsDying(Exception):
    """The web server can't be kept running."""


class _Child:
    """In a process group of its own, so that Ctrl-C reaches us alone, and its own children can be ended with it."""

    def __init__(self, name: str, command: list[str], environment: Mapping[str, str]):
        self.name, self.command, self.environment = name, command, environment
        self.deaths = 0
        self.start_at: float | None = None
        self.start()

    def start(self) -> None:
        self.started, self.start_at = time.monotonic(), None
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", _LIFELINE, "tranca", *self.command],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            start_new_session=True,
            # On a laptop with few cores, a score report comes before a bot's thinking.
            preexec_fn=(lambda: os.nice(10)) if self.name == "bots worker" else None,
        )

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    @property
    def ending(self) -> str:
        code = self.process.returncode
        return f"signal {-code}" if code < 0 else f"exit status {code}"


class Processes:
    def __init__(self, environment: Mapping[str, str], say: Callable[[str], None], pauses: Sequence[float] = PAUSES):
        self.environment, self.say, self.pauses = {**_LEAN, **os.environ, **environment}, say, pauses
        self.children: list[_Child] = []

    def start(self, name: str, command: list[str]) -> None:
        self.children.append(_Child(name, command, self.environment))

    def keep_running(self) -> None:
        """To be called a few times a second."""
        for child in self.children:
            if child.start_at is None and child.process.poll() is not None:
                child.kill()  # What it leaves behind may hold the port.
                child.start_at = time.monotonic() + self._pause_for(child)
            if child.start_at is not None and child.start_at <= time.monotonic():
                child.start()

    def _pause_for(self, child: _Child) -> float:
        child.deaths = 1 if time.monotonic() - child.started > STEADY_SECONDS else child.deaths + 1
        if child.deaths <= len(self.pauses):
            self.say(f"The {child.name} stopped ({child.ending}). Starting it again.")
            return self.pauses[child.deaths - 1]
        trouble = f"The {child.name} has stopped {child.deaths} times in a row ({child.ending})"
        if child.name == WEB_SERVER:
            raise KeepsDying(f"{trouble}, so Tranca has stopped too.")
        # Scores need no worker, so a hall goes on without one.
        if child.deaths == len(self.pauses) + 1:
            self.say(f"{trouble}. Scores are still taken, but jobs wait. It will be tried once a minute.")
        return 60

    def __enter__(self) -> "Processes":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        running = [child for child in self.children if child.start_at is None and child.process.returncode is None]
        for child in running:
            child.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in running:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(0, deadline - time.monotonic()))
            child.kill()
