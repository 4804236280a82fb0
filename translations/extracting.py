"""Finding every string that needs a translation."""

import ast
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

from . import libraries
from .catalogues import ROOT
from .notes import NOTES

_CALLS = ("gettext", "ngettext", "pgettext", "npgettext")
_KEYWORDS = {
    **{name + lazy: DEFAULT_KEYWORDS[name] for name in _CALLS for lazy in ("", "_lazy")},
    "_": None,
    "gettext_noop": None,
}
_SENTENCE_AT = {"Notice": 1, "Refusal": 1, "OutOfStep": 1, "Words": 0, "translate": 0}


class Found(NamedTuple):
    text: str | tuple[str, ...]
    context: str | None = None
    comments: tuple[str, ...] = ()


def in_python(source: str) -> Iterator[Found]:
    for _line, text, comments, context in extract("python", BytesIO(source.encode()), _KEYWORDS, ["Translators:"]):
        yield Found(text, context, tuple(comments))


def in_template(source: str) -> Iterator[Found]:
    """Django makes something like Python of it, but for the indentation."""
    return in_python("\n".join(line.strip() for line in templatize(source).splitlines()))


def in_engine(source: str) -> Iterator[Found]:
    """With no Django to mark it, a sentence is known by its place: in a notice, or in a variable called `sentence`."""
    places: list[ast.expr] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and (at := _SENTENCE_AT.get(ast.unparse(node.func))) is not None:
            places += node.args[at : at + 1]
        elif isinstance(node, ast.Assign):
            names, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
            places += [value for name, value in zip(names, values, strict=False) if ast.unparse(name) == "sentence"]
    for place in sorted(places, key=lambda place: (place.lineno, place.col_offset)):
        if isinstance(place, ast.Constant):
            yield Found(str(place.value))
        elif ast.unparse(place) not in ("sentence", "self.sentence", "value"):
            raise ValueError(f"Line {place.lineno}: write the sentence out whole, so that it can be translated.")


def wanted(language: str) -> list[Message]:
    """Ours in the order of their files, and then what Django and DRF lack in this language."""
    catalogue = Catalog()
    borrowed = [
        (name, found)
        for name, path in libraries.sources()
        for found in in_python(path.read_text(encoding="utf-8"))
        if libraries.is_gap(language, found.text, found.context)
    ]
    for name, (text, context, comments) in (*_ours(), *borrowed):
        notes = [*comments, *([NOTES[text]] if text in NOTES and not context else [])]
        catalogue.add(text, locations=[(name, None)], auto_comments=notes, context=context)
    return [message for message in catalogue if message.id]


@cache
def _ours() -> list[tuple[str, Found]]:
    patterns = ("clubs/**/*.py", "matches/**/*.py", "league/**/*.py", "templates/**/*.html", "templates/**/*.txt")
    names = [name for one in patterns for name in sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob(one))]
    return [(name, found) for name in names if "/migrations/" not in name for found in _in_file(name)]


def _in_file(name: str) -> list[Found]:
    is_engine = name.startswith(("matches/engine/", "matches/bots/"))
    reader = in_engine if is_engine else in_python if name.endswith(".py") else in_template
    try:
        return list(reader(Path(ROOT, name).read_text(encoding="utf-8")))
    except (SyntaxError, ValueError) as error:
        raise SystemExit(f"{name}: {error}") from error
