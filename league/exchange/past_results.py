"""Importing the results of a tournament that was played on paper."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, time

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.actors import Actor
from clubs.errors import Refused
from league.models import Fixture, Slot, Tournament
from league.ranking.results import Kind
from league.services.changing import has_draws_left, undecided
from league.services.draws import make_draw, publish_given
from league.services.results import declare_absent
from matches.models import Match
from matches.services.sheets import date_back, enter_totals

from .columns import Record
from .meetings import (
    Meeting,
    Played,
    Who,
    as_draws,
    enter_the_unknown,
    identified,
    meetings_of,
    spelt_one_way,
    with_byes_apart,
)
from .people import Directory
from .preview import Preview, Status
from .result_rows import read_results


def import_results(directory: Directory, records: Sequence[Record], tournament: Tournament, by: Actor) -> None:
    """Each row fills the next match between its sides. An undrawn tournament gets its draws from the file."""
    preview, is_undrawn = directory.preview, tournament.status == Tournament.Status.ENTRIES
    results = with_byes_apart(read_results(records, tournament, preview), tournament)
    results = spelt_one_way(results, tournament, preview)
    if is_undrawn:
        enter_the_unknown(directory, results, tournament)
        if preview.errors:
            return
    meetings = meetings_of(identified(results, tournament, preview), tournament)
    plan = as_draws(meetings, preview) if is_undrawn else []
    if preview.errors:
        return
    if is_undrawn:
        before_playoff = tournament.draws if tournament.has_playoff else None
        publish_given(tournament, [one for one in plan if one.draw <= (before_playoff or one.draw)])
    _fill_all(meetings, tournament, preview, by)


def _fill_all(meetings: Sequence[Meeting], tournament: Tournament, preview: Preview, by: Actor) -> None:
    draws: dict[Who, set[int | None]] = defaultdict(set)
    for meeting in meetings:
        draws[meeting.who].add(meeting.draw)
    filled: Counter[int] = Counter()
    latest: dict[Who, Fixture] = {}
    for meeting in meetings:
        fixture = latest.get(meeting.who)
        if not (fixture and _goes_on(fixture, meeting, filled[fixture.pk])):
            fixture = _next_fixture(meeting, draws[meeting.who], filled, tournament)
        for one in meeting.rows:
            with preview.reading(one.said.row), transaction.atomic():
                if fixture is None:
                    raise _not_in_the_draw(one)
                latest[meeting.who] = fixture
                filled[fixture.pk] += 1
                preview.say(one.said.row, _fill(fixture, filled[fixture.pk], one, by), str(one.said))


def _goes_on(fixture: Fixture, meeting: Meeting, filled: int) -> bool:
    """A final may be longer than other fixtures, and teams that end level in a bracket play one more match."""
    is_same_draw = fixture.draw.is_knockout and meeting.draw in (None, fixture.draw.number)
    return is_same_draw and fixture.legs.filter(discarded=False, number__gt=filled).exists()


def _next_fixture(
    meeting: Meeting, draws: set[int | None], filled: Counter[int], tournament: Tournament
) -> Fixture | None:
    """That of the draw which the file names. Where the file numbers its draws in another way, the next in order."""
    between = _fixtures_between(meeting.who, tournament)
    by_number = draws <= {fixture.draw.number for fixture in between}
    free = (one for one in between if one.pk not in filled and (not by_number or one.draw.number == meeting.draw))
    found = next(free, None)
    if found is None and _playoff_is_due(tournament):
        make_draw(tournament)
        return _next_fixture(meeting, draws, filled, tournament)
    return found


def _fixtures_between(who: Who, tournament: Tournament) -> list[Fixture]:
    anybody = min(map(min, who))
    theirs = tournament.fixtures.filter(slots__entrant=anybody).exclude(draw__published_at=None)
    sides: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    slots = Slot.objects.filter(fixture__in=theirs).exclude(entrant=None, pending=False)
    for fixture, side, entrant in slots.values_list("fixture", "side", "entrant"):
        sides[fixture][side].add(entrant)
    # Several individuals may share one bye.
    ids = [pk for pk, one in sides.items() if len(one) == len(who) == 1 or set(map(frozenset, one.values())) == who]
    return list(tournament.fixtures.filter(pk__in=ids).select_related("draw").order_by("draw__number"))


def _playoff_is_due(tournament: Tournament) -> bool:
    if not (tournament.has_playoff and has_draws_left(tournament)) or undecided(tournament):
        return False
    return not tournament.is_drawn_in_turn or tournament.drawn.count() >= (tournament.draws or 0)


def _fill(fixture: Fixture, number: int, one: Played, by: Actor) -> Status:
    status = _forfeit(fixture, one, by)
    if not one.points:
        return status
    leg = fixture.legs.filter(number=number, discarded=False).select_related("match").first()
    if leg is None:
        raise _not_in_the_draw(one)
    if set(map(frozenset, leg.entrants)) != one.points.keys():
        raise Refused("others_seated", _("The desk has a forfeit at this table that this row doesn't."))
    points, reason = [one.points[frozenset(side)] for side in leg.entrants], _("Imported") if leg.match.points else ""
    if not enter_totals(leg.match_id, points, by=by, time_ran_out=one.said.time_ran_out, reason=reason):
        return status
    if one.said.day:
        date_back(leg.match_id, datetime.combine(one.said.day, time(12), fixture.tournament.club.zone))
    return Status.CHANGED if leg.match.status == Match.Status.FINISHED else Status.NEW


def _forfeit(fixture: Fixture, one: Played, by: Actor) -> Status:
    if not one.absent:
        return Status.SAME
    declared = fixture.forfeits.last()
    absent = set(declared.absent if declared else ())
    away = fixture.outcomes.filter(kind__in=(Kind.FORFEIT, Kind.ABSENCE)).values_list("entrant", flat=True)
    if one.absent <= absent.union(away):
        return Status.SAME
    was_decided = fixture.outcomes.exists() and len(one.sides) > 1
    declare_absent(fixture, one.absent if was_decided else absent | one.absent, by=by, reason=_("Imported"))
    return Status.CHANGED if was_decided else Status.NEW


def _not_in_the_draw(one: Played) -> Refused:
    if len(one.sides) == 1:
        return Refused("no_such_bye", _("The draw has no bye left for this entrant."))
    return Refused("no_such_match", _("The draw has no match left between these sides."))
