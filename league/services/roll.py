"""A tournament's entrants, read in a fixed number of queries however many they are."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Case, F, Value, When

from clubs.privacy import concealed, shown_name
from league.models import Absence, Entrant, Tournament


@dataclass(slots=True)
class Listed:
    id: int
    name: str
    venue: str
    seed: int | None
    home_club: str
    checked_in: bool
    lot: int
    paid: bool = False
    absences: list[Absence] = field(default_factory=list)

    @property
    def gone(self) -> Absence | None:
        """Their withdrawal or disqualification, unless they have returned."""
        return next((absence for absence in reversed(self.absences) if absence.last_draw is None), None)

    @property
    def status(self) -> str:
        return self.gone.kind if self.gone else "active"

    def is_away(self, draw: int) -> bool:
        return any(absence.covers(draw) for absence in self.absences)


Roll = dict[int, Listed]


def roll_of(tournament: Tournament, *, only: Collection[int] | None = None) -> Roll:
    """By id, in seed order. The unseeded follow in the order in which they were entered."""
    title = Case(When(concealed("pair__first") | concealed("pair__second"), then=Value("")), default=F("pair__name"))
    names = (shown_name("player"), "team__name", title, shown_name("pair__first"), shown_name("pair__second"))
    rows = tournament.entrants.order_by(*Entrant.SEED_ORDER)
    if only is not None:
        rows = rows.filter(pk__in=only)
    roll = {
        pk: Listed(pk, player or team or pair or f"{first} / {second}", venue or "", *details)
        for pk, player, team, pair, first, second, venue, *details in rows.values_list(
            "pk", *names, "team__venue", "seed", "home_club", "checked_in", "lot", "paid"
        )
    }
    for absence in Absence.objects.filter(entrant__tournament=tournament):
        if absence.entrant_id in roll:
            roll[absence.entrant_id].absences.append(absence)
    return roll
