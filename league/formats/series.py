"""When a fixture of one match or more is decided, and how."""

from collections.abc import Sequence
from dataclasses import dataclass

Points = tuple[int, ...]


@dataclass(frozen=True)
class Series:
    wanted: int
    """How many matches there should be by now. Once it is decided, these are the ones that count."""
    places: tuple[int, ...] | None = None
    """Each side's place, once it is decided. Level sides share one."""


def best_of(length: int, results: Sequence[Points | None]) -> Series:
    """One match after another, until a side has won more than half of `length`. None is a match still to finish."""
    played: list[Points] = []
    for points in results:
        if points is None:
            break
        played.append(points)
        if len(played) == length or max(_wins(played)) > length // 2:
            totals = [sum(column) for column in zip(*played, strict=True)]
            return Series(len(played), places_by(list(zip(_wins(played), totals, strict=True))))
    return Series(len(played) + 1)


def all_of(length: int, results: Sequence[Points | None], *, must_decide: bool) -> Series:
    """All `length` matches are played. If that ends level where somebody has to go through, so is one more."""
    played = [points for points in results[:length] if points is not None]
    if len(played) < length:
        return Series(length)
    places = places_by([(wins,) for wins in _wins(played)])
    if must_decide and places.count(1) > 1:
        return all_of(length + 1, results, must_decide=True)
    return Series(length, places)


def places_by(scores: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple(1 + sum(other > score for other in scores) for score in scores)


def _wins(played: Sequence[Points]) -> list[int]:
    return [sum(points[side] == max(points) for points in played) for side in range(len(played[0]))]
