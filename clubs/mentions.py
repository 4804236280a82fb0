"""Finding a name in free text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

Span = tuple[int, int]


class Mentions:
    """Whole words, in any case. "Ana" isn't in "Diana", nor in "Ana María" if that is one of the `others`."""

    def __init__(self, names: Iterable[str], others: Iterable[str] = ()):
        self._names = _patterns(names)
        self._longer = _patterns(other for other in others if any(_spans(self._names, other)))

    def are_in(self, text: str) -> bool:
        return bool(self._found(text))

    def replaced(self, text: str, by: str) -> str:
        parts, done = [], 0
        for start, end in self._found(text):
            if start >= done:
                parts += [text[done:start], by]
            done = max(done, end)
        return "".join(parts) + text[done:]

    def _found(self, text: str) -> list[Span]:
        found = sorted(_spans(self._names, text))
        taken = list(_spans(self._longer, text)) if found else []
        return [span for span in found if not any(_is_inside(span, other) for other in taken)]


def _patterns(names: Iterable[str]) -> list[re.Pattern[str]]:
    # Looking ahead, so that a match that is refused can't hide one that overlaps it.
    return [re.compile(f"(?=({re.escape(name)}))", re.IGNORECASE) for name in set(names) if name]


def _spans(patterns: Sequence[re.Pattern[str]], text: str) -> Iterator[Span]:
    for pattern in patterns:
        for found in pattern.finditer(text):
            if not any(_splits_a_word(text, edge) for edge in found.span(1)):
                yield found.span(1)


def _splits_a_word(text: str, at: int) -> bool:
    """Unlike `\\b`, this counts a vowel sign as part of its word, and expects no spaces in Chinese or Japanese."""
    return 0 < at < len(text) and all(
        unicodedata.category(char)[0] in "LMN" and unicodedata.east_asian_width(char) != "W"
        for char in text[at - 1 : at + 1]
    )


def _is_inside(span: Span, other: Span) -> bool:
    return span != other and other[0] <= span[0] and span[1] <= other[1]
