"""A tournament as it stands, worked out once for all the pages that show each reader a part of it."""

from collections import defaultdict
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.utils import timezone
from django.utils.translation import get_language

from clubs.privacy import may_know
from clubs.shared import Shared
from clubs.text import folded
from league.models import Tournament
from league.ranking.standings import Row

from .board import Card
from .seating import Sitting, current_cards, sittings
from .standings import Standings


class Snapshot:
    def __init__(self, tournament: Tournament):
        self.tournament, self.version, self.ranked = tournament, tournament.version, Standings(tournament)
        self.made_at = timezone.now()
        self.rows: dict[int, Row] = {row.entrant: row for row in self.ranked.overall}
        self.described: dict[Any, list[dict[str, Any]]] = {}
        """The API's rows, by how they were asked for."""

    @cached_property
    def cards(self) -> list[Card]:
        return current_cards(self.tournament, self.ranked.roll)

    @cached_property
    def cards_by_entrant(self) -> dict[int, list[Card]]:
        found = defaultdict(list)
        for card in self.cards:
            for entrant in (pk for side in card.sides for pk in side.ids):
                found[entrant].append(card)
        return dict(found)

    @cached_property
    def seating(self) -> list[tuple[Sitting, str]]:
        """Each player, with the folded names by which they can be found."""
        everybody = sittings(self.tournament, self.ranked.roll, self.cards)
        return [(one, folded(f"{one.name} {one.entrant.name}")) for one in everybody]


_snapshots = Shared[Snapshot](most=6)


def snapshot_of(tournament: Tournament) -> Snapshot:
    """Only for showing. In a crowd it may be a second old, so a page's stamp has to come from its `version`."""

    def refresh(old: Snapshot | None) -> Snapshot:
        # In a season, which fixtures are on the floor goes by the date too.
        is_outdated = old and tournament.season_id and timezone.now() > old.made_at + timedelta(minutes=1)
        return old if old and old.version == tournament.version and not is_outdated else Snapshot(tournament)

    made = _snapshots.get(
        (tournament.pk, tournament.created_at, may_know(tournament.club_id) or get_language()), refresh
    )
    assert made
    return made
