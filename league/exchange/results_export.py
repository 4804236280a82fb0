"""A tournament's results, with the byes, forfeits and line-ups that an import needs to play it again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from league.formats.plan import Section
from league.models import EntrantPlayer, Fixture, FixtureMatch, Penalty, Slot, Tournament
from league.ranking.results import Kind
from league.services.roll import roll_of

Side = tuple[int, ...]


@dataclass(frozen=True)
class _Row:
    sides: Sequence[Side]
    points: dict[Side, int | str] = field(default_factory=dict)
    absent: Sequence[int] = ()
    day: date | None = None
    time_ran_out: bool = False


def results(tournament: Tournament) -> Iterator[Sequence[object]]:
    roll, members = roll_of(tournament), _members(tournament)
    width = 4 if tournament.format == Tournament.Format.TABLES else 2
    # An entrant that is called after its players needs no list of them.
    lists_members = any(listed.name != members[pk] for pk, listed in roll.items())

    def across(cells: Sequence[object]) -> list[object]:
        return [*cells, *[None] * (width - len(cells))]

    def numbered(heading: str) -> list[str]:
        return [f"{heading} {number}" for number in range(1, width + 1)]

    headings = "Draw", "Date", *numbered("Side"), *numbered("Points"), "Time ran out", "Absent"
    yield *headings, *(numbered("Members") if lists_members else ())
    for draw, row in _rows(tournament):
        yield (
            draw,
            row.day,
            *across([" / ".join(roll[pk].name for pk in side) for side in row.sides]),
            *across([row.points.get(side) for side in row.sides]),
            "yes" if row.time_ran_out else None,
            "; ".join(roll[pk].name for pk in row.absent) or None,
            *(across([members[side[0]] for side in row.sides]) if lists_members else ()),
        )


def _members(tournament: Tournament) -> dict[int, str]:
    names = defaultdict(list)
    for entrant, name in EntrantPlayer.objects.filter(tournament=tournament).values_list("entrant", "player__name"):
        names[entrant].append(name)
    return defaultdict(str, {entrant: " / ".join(players) for entrant, players in names.items()})


def _rows(tournament: Tournament) -> Iterator[tuple[int, _Row]]:
    seated: dict[int, dict[int, Side]] = defaultdict(dict)
    slots = Slot.objects.filter(fixture__tournament=tournament).exclude(entrant=None)
    for pk, side, entrant in slots.values_list("fixture", "side", "entrant"):
        seated[pk][side] = (*seated[pk].get(side, ()), entrant)
    played: dict[int, list[FixtureMatch]] = defaultdict(list)
    for leg in FixtureMatch.objects.filter(fixture__tournament=tournament, discarded=False).select_related("match"):
        played[leg.fixture_id] += [leg] if leg.match.result else []
    away = set(tournament.outcomes.filter(kind__in=(Kind.FORFEIT, Kind.ABSENCE)).values_list("fixture", "entrant"))
    penalties = Penalty.objects.filter(entrant__tournament=tournament, reversed_at=None).select_related("leg")
    # Whoever lost a match by a penalty did turn up, and the others' result stands.
    away -= {
        (one.leg.fixture_id, one.entrant_id) for one in penalties if one.loses_match and played[one.leg.fixture_id]
    }

    fixtures = tournament.fixtures.exclude(draw__published_at=None).exclude(state=Fixture.State.WAITING)
    for fixture in fixtures.select_related("draw").order_by("draw__number", "pk"):
        sides = [side for _number, side in sorted(seated[fixture.pk].items())]
        absent = [entrant for side in sides for entrant in side if (fixture.pk, entrant) in away]
        if len(sides) > 1:
            yield from ((fixture.draw.number, row) for row in _met(sides, played[fixture.pk], absent, tournament))
        elif sides and fixture.section == Section.TABLE:
            for one in sides[0]:
                yield fixture.draw.number, _Row([(one,)], {(one,): "bye"}, [one] if one in absent else [])


def _met(sides: list[Side], legs: list[FixtureMatch], absent: list[int], tournament: Tournament) -> Iterator[_Row]:
    """A row for each match that was played, and one for a forfeit of the rest."""
    never_sat: list[int] = []
    for leg in legs:
        match = leg.match
        points: dict[Side, int | str] = dict(zip(map(tuple, leg.entrants), match.points, strict=True))
        never_sat = [entrant for side in sides if side not in points for entrant in side]
        day = match.finished_at.astimezone(tournament.club.zone).date() if match.finished_at else None
        yield _Row(sides, points, never_sat, day, max(match.points) < match.rules.target)
    if set(absent).difference(never_sat):
        yield _Row(sides, absent=absent)
