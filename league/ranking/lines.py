"""What one match comes to for each entrant, once forfeits and penalties are applied to its sheet."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from .results import Kind

Sides = Sequence[Sequence[int]]


class Line(NamedTuple):
    kind: Kind
    place: int
    points_for: int = 0
    points_against: int = 0


FORFEIT = Line(Kind.FORFEIT, 2)
WALKOVER = Line(Kind.WALKOVER, 1)


def forfeited(sides: Sides, absent: Collection[int]) -> dict[int, Line]:
    return {entrant: FORFEIT if entrant in absent else WALKOVER for side in sides for entrant in side}


def lines_of(
    sides: Sides, points: Sequence[int] | None, *, docked: Mapping[int, int], barred: Collection[int]
) -> dict[int, Line] | None:
    """By entrant, or None while the match is undecided.

    `docked` is the points that penalties take from each entrant. Those in `barred` lose whatever the sheet says,
    and a table of three or four plays on without them.
    """
    entrants = [entrant for side in sides for entrant in side]
    out = {entrant: FORFEIT for entrant in entrants if entrant in barred}
    sides_left = sum(out.keys().isdisjoint(side) for side in sides)
    if len(entrants) - len(out) < 2 or (points is None and sides_left < 2):
        return forfeited(sides, barred)
    if points is None:
        return None
    if len(entrants) > len(sides):
        return _partners_alone(sides, points, docked) | out
    return (
        _whole_sides({one: total for one, total in zip(entrants, points, strict=True) if one not in out}, docked) | out
    )


def _partners_alone(sides: Sides, points: Sequence[int], docked: Mapping[int, int]) -> dict[int, Line]:
    """With rotating partners, a penalty changes the offender's line and nobody else's."""
    lines = {}
    for side, own, other in zip(sides, points, points[::-1], strict=True):
        for entrant in side:
            final = own - docked.get(entrant, 0)
            lines[entrant] = Line(Kind.PLAYED, 1 if final > other else 2, final, other)
    return lines


def _whole_sides(points: Mapping[int, int], docked: Mapping[int, int]) -> dict[int, Line]:
    """Level is a loss for an offender. Between two offenders who end level, the table's score decides."""
    final = {entrant: total - docked.get(entrant, 0) for entrant, total in points.items()}
    standing = {entrant: (final[entrant], not docked.get(entrant), points[entrant]) for entrant in points}
    return {
        entrant: Line(
            Kind.PLAYED,
            1 + sum(other > standing[entrant] for other in standing.values()),
            final[entrant],
            max(total for other, total in final.items() if other != entrant),
        )
        for entrant in points
    }
