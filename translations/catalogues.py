"""Reading, writing and compiling .po files. The build runs this file alone, with only Babel installed."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parents[1]


def catalogue_paths() -> dict[str, Path]:
    return {path.parts[-3]: path for path in sorted(ROOT.glob("league/site/locale/*/LC_MESSAGES/django.po"))}


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def write(path: Path, catalogue: Catalog) -> None:
    """Under the file's own header, because Babel's has the time in it."""
    entries = BytesIO()
    write_po(entries, catalogue, width=0, omit_header=True, ignore_obsolete=True, include_lineno=False)
    header = path.read_text(encoding="utf-8").partition("\n\n")[0].strip()
    path.write_bytes(f"{header}\n\n{entries.getvalue().decode()}".strip().encode() + b"\n")


def update(path: Path, wanted: Iterable[Message]) -> None:
    """Leave exactly these entries, with the translations and the translators' comments that they had."""
    old = read(path)
    new = Catalog(locale=old.locale)
    new.mime_headers = old.mime_headers
    for source in wanted:
        entry = new[source.id] = source.clone()
        if had := old.get(source.id, source.context):
            entry.user_comments = had.user_comments
            if had.pluralizable == entry.pluralizable:
                entry.string = had.string
                if had.fuzzy or had.id != entry.id:
                    entry.flags.add("fuzzy")
    write(path, new)


def compile_all() -> None:
    for path in catalogue_paths().values():
        catalogue, compiled = read(path), BytesIO()
        catalogue.creation_date = catalogue.revision_date = datetime(2000, 1, 1, tzinfo=UTC)  # The same in every build.
        write_mo(compiled, catalogue)
        # Swapped in whole, because another process may be reading it.
        fresh = path.with_suffix(f".{os.getpid()}.mo")
        fresh.write_bytes(compiled.getvalue())
        fresh.replace(path.with_suffix(".mo"))
