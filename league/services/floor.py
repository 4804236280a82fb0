"""The tables in the hall: who is playing now, who is queuing, and who must stay at one table."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Max, Q
from django.utils import timezone

from league.models import Draw, Fixture, Slot, Tournament
from matches.models import Match

from .board import Card, cards_of
from .roll import Roll

DRAWS_AHEAD = 2


def on_the_floor(tournament: Tournament, roll: Roll) -> list[Card]:
    """The fixtures that are being played or are next, in order, with `queued` set on those that must wait.

    One waits while an earlier fixture still needs its table or one of its entrants. All of a round robin is open at
    once, so only its next draws are looked at, and any that has begun out of turn. A season goes by its dates: what
    is overdue, and the next week that has fixtures.
    """
    playing = tournament.fixtures.filter(state=Fixture.State.PLAYING).order_by("draw__number")
    soon = list(playing.values_list("draw__number", flat=True).distinct()[:DRAWS_AHEAD])
    wanted = Q(draw__number__in=soon) | Q(draw__is_knockout=True)
    if tournament.season_id:
        dated = playing.filter(postponed=False).order_by("starts_at").values_list("starts_at", flat=True)
        first = dated.filter(starts_at__gte=timezone.now() - timedelta(days=1)).first() or timezone.now()
        wanted = Q(starts_at__lt=first + timedelta(days=6), postponed=False)
    wanted |= Q(legs__match__points__isnull=False)
    cards = cards_of(tournament, roll, pk__in=playing.filter(wanted).values("pk"))
    tables: set[int | None] = set()
    entrants: set[int] = set()
    for card in sorted(cards, key=lambda card: (not card.has_begun, card.draw, card.turn)):
        if card.starts_at:
            continue  # It has a night of its own, and waits for nothing.
        own = {entrant for side in card.sides for entrant in side.ids}
        card.queued = not card.has_begun and (card.table in tables or not entrants.isdisjoint(own))
        if any(leg.status == Match.Status.OPEN for leg in card.legs):
            tables.add(card.table)
            entrants |= own
    return [card for card in cards if card.status in Match.IN_PLAY]


def queue_at(draw: Draw, table: int) -> int:
    """The next turn at this table."""
    return 1 + (draw.fixtures.filter(table=table).aggregate(last=Max("turn"))["last"] or 0)


def spare_table(draw: Draw, tables: int | None) -> tuple[int, int]:
    """A table and a turn for one more fixture."""
    in_use = list(draw.fixtures.exclude(table=None).values_list("table", flat=True))
    table = min(range(1, (tables or len(in_use) + 1) + 1), key=in_use.count)
    return table, queue_at(draw, table)


def keep_fixed_tables(tournament: Tournament) -> None:
    """Bring a fixture that hasn't begun to the table of a player who can't move, in exchange for the one there."""
    fixed = Slot.objects.filter(fixture__tournament=tournament, entrant__fixed_table__isnull=False)
    open_slots = fixed.exclude(fixture__state=Fixture.State.DECIDED).exclude(fixture__table=None)
    needs = dict(open_slots.order_by("-entrant__fixed_table").values_list("fixture", "entrant__fixed_table"))
    for pk, table in needs.items():
        fixture = _unbegun(tournament.fixtures.filter(pk=pk).exclude(table=table))
        if fixture is None or table is None:
            continue
        other = _unbegun(
            fixture.draw.fixtures.filter(table=table).exclude(pk__in=[one for one in needs if needs[one] == table])
        )
        if other is None:
            fixture.table, fixture.turn = table, queue_at(fixture.draw, table)
        else:
            fixture.table, fixture.turn, other.table, other.turn = other.table, other.turn, fixture.table, fixture.turn
        Fixture.objects.bulk_update(filter(None, (fixture, other)), ["table", "turn"])


def _unbegun(fixtures: Iterable[Fixture]) -> Fixture | None:
    return next((one for one in fixtures if not one.legs.filter(match__points__isnull=False).exists()), None)
