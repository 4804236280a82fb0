"""Passing each draw's clock on to its matches."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from clubs.prepared import Prepared
from league.models import Clock, Draw, FixtureMatch, Tournament
from matches.models import Match
from matches.services.seating import set_deadline

from .floor import on_the_floor
from .roll import roll_of


def _off_the_clock(tournament: int) -> QuerySet[FixtureMatch]:
    return FixtureMatch.objects.filter(
        fixture__draw__tournament=tournament,
        fixture__draw__clock_allows__isnull=False,
        match__status=Match.Status.OPEN,
        late_start=None,
    )


_clocked = Prepared(lambda pk: Draw.objects.filter(tournament=pk).exclude(clock_allows=None).values_list("pk")[:1])
_one_off_the_clock = Prepared(lambda tournament: _off_the_clock(tournament).order_by().values_list("pk")[:1])


def start_matches_on_the_clock(tournament: Tournament) -> None:
    """A match that gets its table after the clock has started still gets the full time."""
    if not (_clocked(tournament.pk) and _one_off_the_clock(tournament.pk)):
        return
    waiting = _off_the_clock(tournament.pk)
    seated = [card.id for card in on_the_floor(tournament, roll_of(tournament)) if not card.queued]
    for draw in tournament.drawn.exclude(clock_allows=None):
        if waiting.filter(fixture__draw=draw, fixture__in=seated).update(late_start=int(draw.time_used())):
            pass_on_deadlines(draw)


def pass_on_deadlines(draw: Draw) -> None:
    by_start = defaultdict(list)
    legs = FixtureMatch.objects.filter(fixture__draw=draw, match__status__in=Match.IN_PLAY).exclude(late_start=None)
    for match, late_start in legs.values_list("match", "late_start"):
        by_start[late_start].append(match)
    for late_start, matches in by_start.items():
        set_deadline(matches, _deadline(draw.clock(late_start)))


def catch_up_with_clock(match_ids: Collection[int]) -> None:
    """For matches that come back into play. The clock may have been paused, added to or cleared without them."""
    timed = Q(match__deadline__isnull=False) | Q(late_start__isnull=False)
    for leg in FixtureMatch.objects.filter(timed, match__in=match_ids).select_related("fixture__draw"):
        set_deadline([leg.match_id], _deadline(leg.fixture.draw.clock(leg.late_start)))


def _deadline(clock: Clock | None) -> datetime | None:
    return timezone.now() + timedelta(seconds=clock.seconds_left) if clock and (clock.running or clock.is_up) else None
