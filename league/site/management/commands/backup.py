from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from clubs.management.base import DataCommand
from league.site.backups.writing import write_backup


class Command(DataCommand):
    help = "Write the whole installation to one file. Tranca may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--force", action="store_true", help="Replace the file if it exists.")

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        manifest = write_backup(file, overwrite=force)
        self.stdout.write(f"Backed up to {file} ({manifest}).")
