"""What the load benchmarks share: a real server with a big Swiss on it."""

import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.server import Script, Server, installation

from .wire import Answer


class Hall(Script):
    def start(self, tables: int) -> None:
        self.tournament = self.call("tournaments/", {"name": "Nationals", "format": "swiss", "draws": 7})["id"]
        players = self.call("players/", [{"name": f"Player {n}"} for n in range(4 * tables)])
        pairs = self.call(
            "pairs/",
            [{"players": [one["id"], other["id"]]} for one, other in zip(players[::2], players[1::2], strict=True)],
        )
        self.call(f"tournaments/{self.tournament}/entrants/", [{"pair": pair["id"]} for pair in pairs])
        self.call(f"tournaments/{self.tournament}/draws/", {})
        self.page = f"/tournaments/{self.tournament}/"

    def matches(self) -> list[dict[str, Any]]:
        return self.call(f"tournaments/{self.tournament}/matches/?page_size=500")


@contextmanager
def hall() -> Iterator[Hall]:
    """On SQLite, or on the PostgreSQL and Redis that DATABASE_URL and CELERY_BROKER_URL name."""
    with (
        tempfile.TemporaryDirectory() as folder,
        installation(Path(folder)) as environment,
        Server(environment) as server,
    ):
        yield Hall(server)


def text_of(answer: Answer, most: int = 0) -> str:
    is_packed = answer.headers.get("content-encoding") == "gzip"
    return (zlib.decompressobj(31).decompress(answer.body, most) if is_packed else answer.body).decode(errors="ignore")


def stamp_in(answer: Answer) -> str:
    found = re.search(r'data-stamp="(\w+)"', text_of(answer, 4000))
    assert found, "A live page has a stamp."
    return found[1]


def family(pid: int) -> Iterator[int]:
    yield pid
    for task in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in task.read_text().split():
            yield from family(int(child))
