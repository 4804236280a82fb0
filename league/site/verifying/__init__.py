"""Comparing what is stored with what it follows from. A check changes nothing, and yields a line a difference."""

from collections.abc import Callable, Iterator

from .ratings import rating_differences
from .sheets import sheet_differences
from .tournaments import tournament_differences

CHECKS: list[Callable[[], Iterator[str]]] = [sheet_differences, tournament_differences, rating_differences]
"""Each rests on those before it, so the first difference is the likeliest cause of the rest."""


def differences() -> Iterator[str]:
    for check in CHECKS:
        yield from check()
