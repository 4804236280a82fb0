import codecs
import io
import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, cast

from django.core.management import BaseCommand, CommandError
from django.core.management.base import CommandParser

from matches.engine import Refusal, answer
from matches.engine.checking import refused

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class Command(BaseCommand):
    help = "Check reports of rounds: one JSON object a line in, one answer a line out. Exits 1 if any is refused."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="- is standard input.")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        all_ok = True
        with _opened(file) as source:
            for line in _lines(source):
                said = _answer(line)
                all_ok &= said["ok"]
                self.stdout.write(json.dumps(said))
                self.stdout.flush()
        if not all_ok:
            sys.exit(1)


def _opened(file: str) -> AbstractContextManager[io.BufferedReader]:
    try:
        return nullcontext(cast(io.BufferedReader, sys.stdin.buffer)) if file == "-" else Path(file).open("rb")
    except OSError as error:
        raise CommandError(f"Can't read {file}: {error.strerror}.", returncode=2) from error


def _lines(source: io.BufferedReader) -> Iterator[str]:
    """The lines that aren't blank, whatever the editor or the shell that saved them."""
    start = source.peek(4)
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), None)
    text = io.TextIOWrapper(source, encoding or json.detect_encoding(start[:4]), errors="replace")
    return filter(None, (line.strip().strip("\N{BOM}\x1a") for line in text))


def _answer(line: str) -> dict[str, Any]:
    try:
        return answer(json.loads(line))
    except json.JSONDecodeError as error:
        sentence = "This line isn't JSON: {problem}, at column {column}. Write one whole report on each line."
        return refused(Refusal("bad_json", sentence, problem=error.msg.lower(), column=error.colno))
    except (RecursionError, ValueError):
        return refused(Refusal("bad_json", "This line is nested too deeply, or has a number that is far too long."))
