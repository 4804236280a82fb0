"""A laptop's backup after each published draw. A sweep finds the draw, so publishing never waits for the disk."""

import logging
import time
from pathlib import Path
from threading import Lock, Thread

from django.db import connections
from django.db.models import Max

from clubs.errors import Refused
from league.models import Draw

from . import database, keeping

SECONDS_AFTER_FAILURE = 120

logger = logging.getLogger(__name__)
_busy = Lock()


def back_up_new_draws() -> Path | None:
    """The latest draw is looked up first, so one that is published meanwhile is found by the next sweep."""
    if not database.sqlite_file() or not (latest := Draw.objects.aggregate(at=Max("published_at"))["at"]):
        return None
    covered = keeping.folder() / ".last-draw"
    with database.failures_refused(f"Can't back up to {keeping.folder()}"):
        if covered.exists() and covered.read_bytes() == latest.isoformat().encode():
            return None
        path = keeping.keep_backup(keeping.Occasion.DRAW)
        covered.write_text(latest.isoformat())
    return path


def back_up_new_draws_aside() -> Thread | None:
    """In a thread, so that the worker's other tasks don't wait for a large backup."""

    def run() -> None:
        try:
            back_up_new_draws()
        except Refused as refused:
            logger.error("The latest draw has no backup yet. %s", refused)
            time.sleep(SECONDS_AFTER_FAILURE)
        finally:
            _busy.release()
            connections.close_all()

    if not _busy.acquire(blocking=False):
        return None
    thread = Thread(target=run, daemon=True)
    thread.start()
    return thread
