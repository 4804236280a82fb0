import fcntl
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from clubs.errors import Refused


class DatabaseCommand(BaseCommand):
    """A command that works on an empty data folder, because it brings the database up to date first."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            _migrate()
        except OperationalError as error:
            raise CommandError(f"Can't open the database: {' '.join(str(error).split())}") from error
        try:
            return super().execute(*args, **options)
        except Refused as refused:
            raise CommandError(f"{refused.field}: {refused}" if refused.field else refused) from refused


def _migrate() -> None:
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
