import os
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from league.site.parts import commands

PARTS = {"web": "web server", "worker": "celery worker", "bots": "bots worker", "beat": "scheduler"}


class Command(BaseCommand):
    help = "Become one of the processes that `serve` runs, for a supervisor to look after. Migrate first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("part", choices=PARTS)
        parser.add_argument("--host", default="127.0.0.1", help="The IP address on which web listens.")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, default=1, help="How many web processes share that port.")

    def handle(self, *args: Any, part: str, host: str, port: int, processes: int, **options: Any) -> None:
        if not 0 < port < 2**16:
            raise CommandError(f"There is no port {port}. Choose one from 1 to 65535.")
        if processes < 1 or (processes > 1 and part != "web"):
            raise CommandError("--processes takes 1 or more, and only for web. For another worker, start another.")
        command = commands(host, port)[PARTS[part]]
        if part == "web":
            command += [f"--workers={processes}", "--respawn-failed-workers"]
        os.execv(command[0], command)
