"""Ordering a field, by splitting each level group one measure at a time."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from .measures import LOWEST_FIRST, Field, Measure, Number
from .results import Result, Verdict


@dataclass(slots=True)
class Row:
    entrant: int
    results: Sequence[Result]
    rank: int = 0
    figures: dict[Measure, Number] = field(default_factory=dict)
    """Head-to-head is here only if it was needed and could be used."""
    level_with: Collection[int] = ()
    """Those among whom head-to-head was counted."""
    above_by: Measure | None = None
    """The measure that puts this row above the next one."""

    def count(self, verdict: Verdict) -> int:
        return sum(result.verdict is verdict for result in self.results)

    @property
    def played(self) -> int:
        return sum(result.verdict is not None for result in self.results)


def standings(entrants: Sequence[int], measured: Field, *, last: Collection[int] = ()) -> list[Row]:
    """Rows from first to last. Those level on everything share a rank and keep the order given.

    The entrants in `last`, such as the disqualified, come after all others whatever their figures.
    """
    shown = [measure for measure in measured.measures if measure is not Measure.HEAD_TO_HEAD]
    rows = [
        Row(entrant, measured.results.get(entrant, ()), figures={name: measured.value(name, entrant) for name in shown})
        for entrant in entrants
    ]
    ranked: list[Row] = []
    for part in ([row for row in rows if row.entrant not in last], [row for row in rows if row.entrant in last]):
        for level in _split(part, measured.measures, measured):
            for row in level:
                row.rank = len(ranked) + 1
            ranked += level
    return ranked


def _split(level: list[Row], measures: Sequence[Measure], measured: Field) -> Iterator[list[Row]]:
    if len(level) <= 1 or not measures:
        yield level
        return
    measure, members = measures[0], {row.entrant for row in level}
    if not measured.applies(measure, members):
        yield from _split(level, measures[1:], measured)
        return
    if measure is Measure.HEAD_TO_HEAD:
        for row in level:
            row.figures[measure], row.level_with = measured.value(measure, row.entrant, members), members
    ordered = sorted(level, key=lambda row: row.figures[measure], reverse=measure not in LOWEST_FIRST)
    above: list[Row] = []
    for _figure, rows in groupby(ordered, key=lambda row: row.figures[measure]):
        if above:
            above[-1].above_by = measure
        for above in _split(list(rows), measures[1:], measured):
            yield above
