"""The measures that standings are ordered by. Each says what every result adds to it, which is also its working."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from .results import Kind, Result, Results, Verdict

Number = int | Fraction


class Measure(StrEnum):
    TABLE_POINTS = "table_points"
    WINS = "wins"
    EFFECTIVENESS = "effectiveness"
    POINTS_FOR = "points_for"
    POINTS_AGAINST = "points_against"
    DIFFERENCE = "difference"
    POINTS_PER_MATCH = "points_per_match"
    MATCHES_FOR = "matches_for"
    MATCHES_AGAINST = "matches_against"
    MATCH_DIFFERENCE = "match_difference"
    HEAD_TO_HEAD = "head_to_head"
    BUCHHOLZ = "buchholz"
    LOTS = "lots"


LOWEST_FIRST = {Measure.POINTS_AGAINST, Measure.MATCHES_AGAINST, Measure.LOTS}

PRESETS: dict[str, tuple[Measure, ...]] = {
    "standard": (Measure.WINS, Measure.DIFFERENCE, Measure.POINTS_FOR),
    "federation": (Measure.WINS, Measure.EFFECTIVENESS, Measure.POINTS_FOR),
    "club_league": (Measure.TABLE_POINTS, Measure.MATCH_DIFFERENCE),
    "buchholz": (Measure.WINS, Measure.BUCHHOLZ, Measure.EFFECTIVENESS, Measure.POINTS_FOR),
    "places": (Measure.TABLE_POINTS, Measure.POINTS_FOR, Measure.WINS),
}

_SUMS: dict[Measure, Callable[[Result], int]] = {
    Measure.TABLE_POINTS: lambda result: result.table_points,
    Measure.WINS: lambda result: int(result.verdict is Verdict.WON),
    Measure.EFFECTIVENESS: lambda result: result.effectiveness,
    Measure.POINTS_FOR: lambda result: result.points_for,
    Measure.POINTS_AGAINST: lambda result: result.points_against,
    Measure.DIFFERENCE: lambda result: result.points_for - result.points_against,
    Measure.MATCHES_FOR: lambda result: result.matches_for,
    Measure.MATCHES_AGAINST: lambda result: result.matches_against,
    Measure.MATCH_DIFFERENCE: lambda result: result.matches_for - result.matches_against,
}


@dataclass
class Field:
    """One stage's results, ready to be measured."""

    results: Results
    measures: Sequence[Measure]
    lots: Mapping[int, int]
    """Each entrant's place in the drawing of lots."""
    win_points: int = 3
    """The table points for a win."""
    deducted: Mapping[int, int] = field(default_factory=dict)
    """The table points that have been taken from each entrant."""
    _strengths: dict[int, Number] = field(default_factory=dict)

    @property
    def record(self) -> Measure:
        """What "the same record" means here, to a Swiss draw and to Buchholz."""
        return Measure.TABLE_POINTS if self.measures[0] is Measure.TABLE_POINTS else Measure.WINS

    def value(self, measure: Measure, entrant: int, level: Collection[int] = ()) -> Number:
        if (part := _SUMS.get(measure)) is None:
            return self.lots[entrant] if measure is Measure.LOTS else sum(self.parts(measure, entrant, level))
        total = sum(map(part, self.results.get(entrant, ())))
        return total - self.deducted[entrant] if entrant in self.deducted and measure is Measure.TABLE_POINTS else total

    def parts(self, measure: Measure, entrant: int, level: Collection[int] = ()) -> list[Number]:
        """What each of the entrant's results adds. `level` holds those whom the earlier measures left level."""
        own = self.results.get(entrant, ())
        match measure:
            case Measure.HEAD_TO_HEAD:
                return [sum(sign for other, sign in result.opponents.items() if other in level) for result in own]
            case Measure.BUCHHOLZ:
                return [self._opposition(entrant, result) for result in own]
            case Measure.POINTS_PER_MATCH:
                matches = sum(len(result.outcomes) for result in own if result.verdict)
                return [Fraction(result.points_for, matches or 1) for result in own]
            case Measure.LOTS:
                return [0] * len(own)
        return list(map(_SUMS[measure], own))

    def applies(self, measure: Measure, level: Collection[int]) -> bool:
        """Head-to-head is fair only among entrants who have all met each other."""
        return measure is not Measure.HEAD_TO_HEAD or all(
            {entrant}.union(*(result.opponents for result in self.results.get(entrant, ()))).issuperset(level)
            for entrant in level
        )

    def _opposition(self, entrant: int, result: Result) -> Number:
        if result.kind is Kind.BYE:
            return sum(self.parts(self.record, entrant))
        total = sum(map(self._strength, result.opponents))
        return total if len(result.opponents) <= 1 else Fraction(total, len(result.opponents))

    def _strength(self, opponent: int) -> Number:
        """An opponent's record, with half a win for each draw they missed: their leaving costs nobody else."""
        if opponent not in self._strengths:
            missed = sum(result.kind is Kind.ABSENCE for result in self.results.get(opponent, ()))
            win = self.win_points if self.record is Measure.TABLE_POINTS else 1
            self._strengths[opponent] = sum(self.parts(self.record, opponent)) + (missed and Fraction(missed * win, 2))
        return self._strengths[opponent]
