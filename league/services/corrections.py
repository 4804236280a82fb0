"""Changing the past with open eyes: say first what would follow, then apply it whole or not at all."""

from collections.abc import Callable
from dataclasses import dataclass, field

from django.db import transaction

from league.models import FixtureMatch, Tournament
from matches.models import Match
from matches.services import seating

from .board import Card, cards_of
from .changing import changing, locked
from .roll import Listed
from .settling import PlayedAlready, settle
from .standings import Standings
from .webhooks import tell_of_discarded


@dataclass
class Effect:
    moved: list[tuple[Card, Card]] = field(default_factory=list)
    """Fixtures that get other entrants, before and after."""
    discarded: list[Card] = field(default_factory=list)
    """Played fixtures whose sheets stop counting, as they were."""
    ranks: list[tuple[Listed, int, int]] = field(default_factory=list)
    """Entrants whose rank changes, from and to."""
    drops_draft: bool = False

    @property
    def is_slight(self) -> bool:
        return not (self.moved or self.discarded or self.ranks or self.drops_draft)


def apply_change(
    tournament: Tournament, change: Callable[[], object], *, preview: bool = False, discard_played: bool = False
) -> Effect:
    """Run any change to a tournament or to one of its sheets, and say what followed from it.

    A preview really makes the change and rolls it back, so it can't differ from the real thing. Without
    `discard_played`, a change that would take entrants out of played matches is refused.
    """
    with locked(tournament):
        before, had_draft = _Snapshot(tournament), tournament.drawn.filter(published_at=None).exists()
        discarded: list[int] = []
        while True:
            try:
                with transaction.atomic():
                    change()
                    _replay(tournament, discarded)
                break
            except PlayedAlready as played:
                if not (preview or discard_played) or not _discard(played.match_ids):
                    raise
                discarded += played.match_ids
        tell_of_discarded(tournament, discarded)
        effect = _Snapshot(tournament).since(before)
        effect.drops_draft = had_draft and not tournament.drawn.filter(published_at=None).exists()
        transaction.set_rollback(preview)
    tournament.refresh_from_db()
    return effect


def _replay(tournament: Tournament, match_ids: list[int]) -> None:
    """No fixture may go on resting on a discarded match, even one that the change turned out not to reach."""
    if match_ids:
        with changing(tournament):
            settle(tournament, legs__match__in=match_ids)


def _discard(match_ids: list[int]) -> int:
    seating.call_off(list(Match.objects.filter(pk__in=match_ids)))
    return FixtureMatch.objects.filter(match__in=match_ids, discarded=False).update(discarded=True)


class _Snapshot:
    def __init__(self, tournament: Tournament):
        standings = Standings(Tournament.objects.get(pk=tournament.pk))
        self.roll = standings.roll
        self.ranks = {row.entrant: row.rank for row in standings.overall}
        self.cards = {card.id: card for card in cards_of(tournament, self.roll)}

    def since(self, before: "_Snapshot") -> Effect:
        effect = Effect()
        for pk, old in before.cards.items():
            new = self.cards.get(pk, old)
            if _entrants(old) != _entrants(new):
                effect.moved.append((old, new))
            if _counting(old) - _counting(new):
                effect.discarded.append(old)
        effect.ranks = [
            (self.roll[entrant], before.ranks[entrant], rank)
            for entrant, rank in self.ranks.items()
            if before.ranks.get(entrant, rank) != rank
        ]
        return effect


def _entrants(card: Card) -> list[list[int]]:
    return [side.ids for side in card.sides]


def _counting(card: Card) -> set[int]:
    return {leg.id for leg in card.legs if leg.status != Match.Status.CANCELLED and leg.points}
