"""What one fixture comes to. This only reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from league.formats.plan import Section
from league.formats.series import Series, all_of, best_of
from league.models import Fixture, FixtureMatch, Slot, Tournament
from league.ranking.results import Kind
from matches.models import Match

Sides = list[list[int]]


@dataclass
class Loaded:
    """A fixture with all that it rests on."""

    fixture: Fixture
    slots: list[Slot] = field(default_factory=list)
    legs: list[FixtureMatch] = field(default_factory=list)
    no_shows: Collection[int] = ()
    away: Collection[int] = ()


@dataclass
class Judgement:
    state: Fixture.State
    seated: Sides = field(default_factory=list)
    """The entrants on each side of its matches."""
    wanted: int = 0
    """How many matches it should have."""
    playable: bool = True
    """False calls its matches off."""
    kinds: dict[int, Kind] = field(default_factory=dict)
    places: dict[int, int] = field(default_factory=dict)
    """Both by entrant, once it is decided. Whoever didn't come has no place, unless they lost to somebody who did."""


def judge(tournament: Tournament, loaded: Loaded) -> Judgement:
    sides, pending = _sides(loaded.slots), sum(slot.pending for slot in loaded.slots)
    at_first = loaded.fixture.length if tournament.teams else 1
    if pending:
        wanted = at_first if len(sides) + pending > 1 else 0
        return Judgement(Fixture.State.WAITING, wanted=wanted, playable=not tournament.stopped)
    entrants = [entrant for side in sides for entrant in side]
    no_shows = {entrant for entrant in entrants if entrant in loaded.no_shows}
    absent = no_shows | {entrant for entrant in entrants if entrant in loaded.away}
    if len(sides) < 2:
        return _bye(tournament, loaded.fixture, entrants, absent)

    seated = _seated(sides, absent, loaded.legs)
    series = _series(tournament, loaded, seated)
    missing = {entrant for side in seated for entrant in side} & (no_shows if series.places else absent)
    if missing:
        return _forfeit(seated, series.wanted, entrants, absent)
    if not series.places:
        return Judgement(Fixture.State.PLAYING, seated, series.wanted, playable=not tournament.stopped)
    places = {entrant: place for side, place in zip(seated, series.places, strict=True) for entrant in side}
    kinds = {entrant: Kind.PLAYED if entrant in places else Kind.FORFEIT for entrant in entrants}
    return Judgement(Fixture.State.DECIDED, seated, series.wanted, kinds=kinds, places=places)


def result_of(match: Match) -> tuple[int, ...] | None:
    """A match's confirmed totals, even while a forfeit has it called off."""
    return tuple(match.points) if match.finished_at and match.points else None


def _sides(slots: Sequence[Slot]) -> Sides:
    by_side: dict[int, list[int]] = {}
    for slot in slots:
        if slot.entrant_id:
            by_side.setdefault(slot.side, []).append(slot.entrant_id)
    return [by_side[side] for side in sorted(by_side)]


def _bye(tournament: Tournament, fixture: Fixture, entrants: list[int], absent: set[int]) -> Judgement:
    bye = Kind.BYE if tournament.is_drawn_in_turn and fixture.section == Section.TABLE else Kind.REST
    # A grand final's winner has won, even if they go home before the decider that nobody needs.
    present = [entrant for entrant in entrants if entrant not in absent or fixture.section == Section.DECIDER]
    kinds = {entrant: bye if entrant in present else Kind.ABSENCE for entrant in entrants}
    return Judgement(Fixture.State.DECIDED, kinds=kinds, places=dict.fromkeys(present, 1))


def _seated(sides: Sides, absent: set[int], legs: Sequence[FixtureMatch]) -> Sides:
    """A table of three or four plays on without those who never sat down, if two are left."""
    sat_down = {entrant for leg in legs if leg.match.points for side in leg.entrants for entrant in side}
    present = [side for side in sides if not absent.intersection(side) - sat_down]
    return present if len(present) >= 2 else sides


def _series(tournament: Tournament, loaded: Loaded, seated: Sides) -> Series:
    results = [result_of(leg.match) if leg.entrants == seated else None for leg in loaded.legs]
    if tournament.teams:
        return all_of(loaded.fixture.length, results, must_decide=loaded.fixture.section != Section.TABLE)
    return best_of(loaded.fixture.length, results)


def _forfeit(seated: Sides, wanted: int, entrants: list[int], absent: set[int]) -> Judgement:
    kinds = {entrant: Kind.FORFEIT if entrant in absent else Kind.WALKOVER for entrant in entrants}
    places = {entrant: 2 if entrant in absent else 1 for entrant in entrants} if len(absent) < len(entrants) else {}
    return Judgement(Fixture.State.DECIDED, seated, wanted, playable=False, kinds=kinds, places=places)
