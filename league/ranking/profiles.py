"""What somebody's matches add up to."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)


class Hand(NamedTuple):
    """One round of a sheet. What its report didn't show is None, and so is the winner where nobody scored."""

    opener: int | None
    winner: int | None
    points: int
    blocked: bool | None


@dataclass(slots=True)
class Tally:
    played: int = 0
    won: int = 0
    lost: int = 0

    def add(self, own: int, other: int) -> None:
        self.played += 1
        self.won += own > other
        self.lost += own < other

    @property
    def percent(self) -> int | None:
        return round(100 * self.won / self.played) if self.played else None


class RoundFigures:
    """Each tally's `played` is the number of rounds that it rests on."""

    def __init__(self) -> None:
        self.all, self.opened, self.blocked = Tally(), Tally(), Tally()
        self.points = 0

    def add(self, hands: Iterable[Sequence[int | None]], side: int, seats: Sequence[int]) -> None:
        for opener, winner, points, blocked in hands:
            ours, theirs = winner == side, winner not in (side, None)
            self.all.add(ours, theirs)
            self.points += (points or 0) * ours
            if opener in seats:
                self.opened.add(ours, theirs)
            if blocked:
                self.blocked.add(ours, theirs)

    @property
    def points_a_round(self) -> float | None:
        return self.points / self.all.played if self.all.played else None


def hands_behind(points: Sequence[int], hands: Sequence[Hand]) -> list[Hand]:
    """The rounds that add up to this result: none where the desk's totals overrule them, and none after its end."""
    left = list(points)
    for count, hand in enumerate(hands, 1):
        if hand.winner:
            left[hand.winner - 1] -= hand.points
        if not any(left):
            return list(hands[:count])
    return []


def tallies(meetings: Iterable[tuple[Key, int, int]]) -> dict[Key, Tally]:
    """From whom each match was with or against, one's own total and the total to beat."""
    found: dict[Key, Tally] = defaultdict(Tally)
    for key, own, other in meetings:
        found[key].add(own, other)
    return found


def best_first(found: dict[Key, Tally]) -> list[tuple[Key, Tally]]:
    """Two wins and two losses are added to each, so that one lucky match doesn't beat eight wins in ten."""
    return sorted(found.items(), key=lambda one: (-(one[1].won + 2) / (one[1].played + 4), -one[1].played))


def most_met_first(found: dict[Key, Tally]) -> list[tuple[Key, Tally]]:
    return sorted(found.items(), key=lambda one: -one[1].played)
