"""Making a backup, while the service runs."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection
from django.utils import timezone

from clubs.errors import Refused
from clubs.services.snapshots import snapshot

from . import database
from .contents import FORMAT, MANIFEST, VERSION, Manifest, Table, as_lines, member

BATCH = 500
DRAFT_SUFFIX = ".part"


def write_backup(path: Path, *, overwrite: bool = False) -> Manifest:
    with (
        database.failures_refused(f"Can't back up to {path}"),
        _whole_or_not_at_all(Path(os.path.realpath(path)), overwrite) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive,
        snapshot(),
    ):
        migrations = [f"{app}.{name}" for app, name in database.applied_migrations() if app != database.SIGN_IN_COUNTS]
        made_at = timezone.now().isoformat(timespec="seconds")
        tables = [
            _write_table(archive, name, last_id)
            for name, last_id in database.last_ids().items()
            if name not in (database.MIGRATIONS, database.SESSIONS)
            and not name.startswith(f"{database.SIGN_IN_COUNTS}_")
        ]
        manifest = Manifest(version("tranca"), made_at, connection.vendor, migrations, tables)
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "version": VERSION, **asdict(manifest)}, indent=1))
    return manifest


def _write_table(archive: ZipFile, name: str, last_id: int) -> Table:
    digest, count = sha256(), 0
    with archive.open(member(name), "w", force_zip64=True) as file, connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT * FROM {database.quoted(name)} ORDER BY 1")
        columns = [column[0] for column in cursor.description]
        while rows := cursor.fetchmany(BATCH):
            lines = as_lines(rows)
            file.write(lines)
            digest.update(lines)
            count += len(rows)
    return Table(name, columns, count, digest.hexdigest(), last_id)


@contextmanager
def _whole_or_not_at_all(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """The file gets its name only once all of it is on the disk. `mkstemp` lets only its owner read it."""
    _check_free(path, overwrite)
    descriptor, draft = tempfile.mkstemp(DRAFT_SUFFIX, ".tranca-", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        _check_free(path, overwrite)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _check_free(path: Path, overwrite: bool) -> None:
    if (live := database.sqlite_file()) and str(path) in (f"{live.resolve()}{end}" for end in ("", "-wal", "-shm")):
        raise Refused("not_a_file", f"{path} is the database itself. Choose another name.")
    if not path.exists():
        return
    if not path.is_file():
        raise Refused("not_a_file", f"{path} isn't a file. Give the backup a name, such as friday.tranca-backup.")
    if path.stat().st_size and not overwrite:
        raise Refused("file_exists", f"{path} exists already. Choose another name, or replace it with --force.")
