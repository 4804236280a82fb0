import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from clubs.management.base import DatabaseCommand
from clubs.models import Club
from clubs.services.history import OPERATOR
from league.exchange.files import MAX_BYTES
from league.exchange.imports import Kind, run_import


class Command(DatabaseCommand):
    help = (
        "Import a club's players from CSV, TSV, XLSX or a plain list: all of them or none. Exits 1 if a row is wrong."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="- is standard input.")
        parser.add_argument("--club", type=int, required=True, help="The id that create_club printed.")
        parser.add_argument("--dry-run", action="store_true", help="Change nothing.")
        parser.add_argument("--json", action="store_true", dest="as_json")
        parser.add_argument(
            "--answer", action="append", default=[], metavar="KEY=VALUE", help="To a question it asked."
        )

    def handle(
        self, *args: Any, file: str, club: int, dry_run: bool, as_json: bool, answer: list[str], **options: Any
    ) -> None:
        if (found := Club.objects.filter(pk=club).first()) is None:
            raise CommandError(f"There is no club with the id {club}.", returncode=2)
        answers = {key: value for key, _sign, value in (said.rpartition("=") for said in answer)}
        preview = run_import(found, Kind.PLAYERS, _read(file), by=OPERATOR, answers=answers, dry_run=dry_run)
        if as_json:
            self.stdout.write(json.dumps({"players": preview.players, "errors": preview.errors}))
        else:
            self.stdout.write(", ".join(f"{count} {status}" for status, count in preview.counts().items() if count))
        notes = [str(error["message"]) for error in preview.errors]
        for question in preview.questions.values():
            options_said = "; ".join(f"{value} ({label})" for value, label in question.options.items())
            notes.append(
                f"Row {question.row}: {question.message} Answer with --answer {question.key}=…: {options_said}"
            )
        notes += [f"This column isn't used: {heading}" for heading in preview.unused_columns]
        notes += [] if preview.applied else ["Nothing was changed."]
        for note in notes:
            self.stderr.write(note, style_func=str)
        if preview.errors:
            sys.exit(1)


def _read(file: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            return source.read(MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Can't read {file}: {error.strerror}.", returncode=2) from error
