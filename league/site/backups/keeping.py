"""The backups that Tranca makes by itself, in the data folder, and how long each is kept."""

import fcntl
import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from clubs.errors import Refused

from . import database
from .writing import DRAFT_SUFFIX, write_backup

NEWEST = 20
DAYS_WITH_DRAWS = 14
BEFORE_MIGRATION = timedelta(days=365)
SPARE_BYTES = 50 * 2**20

_STAMP = "%Y-%m-%d-%H%M%S.%fZ"


class Occasion(StrEnum):
    DRAW = "after-draw"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"


def folder() -> Path:
    return settings.DATA_DIR / "backups"


def stamp() -> str:
    return timezone.now().strftime(_STAMP)


def keep_backup(occasion: Occasion) -> Path:
    with database.failures_refused(f"Can't back up to {folder()}"):
        folder().mkdir(mode=0o700, exist_ok=True)
        with (folder() / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for draft in folder().glob(f".*{DRAFT_SUFFIX}"):  # Of a process that was killed.
                if timezone.now().timestamp() - draft.stat().st_mtime > 60:
                    draft.unlink()
            _check_room()
            path = folder() / f"{stamp()}-{occasion}.tranca-backup"
            write_backup(path)
            for old in _outlived(occasion) - {path}:  # A laptop's clock may have gone back.
                old.unlink()
    return path


def _check_room() -> None:
    """A backup must never take the room that the next score needs. It is smaller than its database."""
    needed = SPARE_BYTES + (file.stat().st_size if (file := database.sqlite_file()) else 0)
    if shutil.disk_usage(folder()).free < needed:
        raise Refused("disk_failed", f"Can't back up to {folder()}: it needs {needed / 2**20:.0f} MB free.")


def _outlived(occasion: Occasion) -> set[Path]:
    """A file that somebody has renamed is theirs, and is left alone."""
    made = {}
    for path in sorted(folder().iterdir()):
        with suppress(ValueError):
            made[path] = datetime.strptime(path.name, f"{_STAMP}-{occasion}.tranca-backup").replace(tzinfo=UTC)
    older = set(list(made)[:-NEWEST])
    match occasion:
        case Occasion.DRAW:
            last_of_day = {when.date(): path for path, when in made.items()}
            return older.difference(list(last_of_day.values())[-DAYS_WITH_DRAWS:])
        case Occasion.MIGRATION:
            return {path for path in older if timezone.now() - made[path] > BEFORE_MIGRATION}
        case Occasion.RESTORE:
            return set()
