"""Restoring a backup without losing what was there."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.db import DatabaseError, OperationalError, connection

from clubs.errors import Conflict

from . import database, keeping
from .contents import Manifest
from .loading import load
from .reading import checked_backup

PATIENCE_SECONDS = 3


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    safety_copy: Path | None


def restore(path: Path, *, overwrite: bool = False) -> Restored:
    with checked_backup(path) as backup, database.failures_refused("Nothing was restored"):
        if damaged := _damaged_file():
            if not overwrite:
                raise Conflict("has_data", "The database here is damaged. With --force, it is set aside and replaced.")
            with _set_aside(damaged) as kept:
                load(backup)
            return Restored(backup.manifest, kept)
        has_data = database.has_data()
        if has_data and not overwrite:
            raise Conflict("has_data", "This installation has data. With --force, it is backed up and then replaced.")
        _check_nobody_is_connected()
        safety_copy = keeping.keep_backup(keeping.Occasion.RESTORE) if has_data else None
        load(backup)
        return Restored(backup.manifest, safety_copy)


def _check_nobody_is_connected() -> None:
    """A server's processes may have data folders of their own, so the lock on this one doesn't show them."""
    if connection.vendor != "postgresql":
        return
    deadline = time.monotonic() + PATIENCE_SECONDS  # A connection that has just been closed lingers for a moment.
    with connection.cursor() as cursor:
        while time.monotonic() < deadline:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user"
                " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
            if cursor.fetchone() is None:
                return
            time.sleep(0.1)
    raise Conflict("in_use", "Something is connected to the database. Stop the web server, the workers and beat first.")


def _damaged_file() -> Path | None:
    if (file := database.sqlite_file()) is None:
        return None
    try:
        with connection.cursor() as cursor:
            return None if cursor.execute("PRAGMA quick_check(1)").fetchone() == ("ok",) else file
    except OperationalError:
        raise  # It is locked or out of reach, and may be sound.
    except DatabaseError:
        return file


@contextmanager
def _set_aside(file: Path) -> Iterator[Path]:
    """No backup can be made of a damaged database, so it is kept as it is."""
    kept = file.with_name(f"damaged-{keeping.stamp()}-{file.name}")
    places = [(Path(f"{file}{end}"), Path(f"{kept}{end}")) for end in ("", "-wal", "-shm")]
    connection.close()
    for here, aside in places:
        if here.exists():
            here.rename(aside)
    try:
        yield kept
    except BaseException:
        connection.close()
        for here, aside in places:
            here.unlink(missing_ok=True)
            if aside.exists():
                aside.rename(here)
        raise
