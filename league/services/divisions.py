"""What a league table shows beside its figures."""

from dataclasses import dataclass

from league.models import Tournament
from league.ranking.promotion import Zone, zones
from league.ranking.results import Verdict

from .standings import Standings

FORM = 5


@dataclass(frozen=True)
class Outlook:
    in_hand: int
    """How many fewer fixtures it has played than whoever has played most."""
    form: list[Verdict]
    """Its latest results in the order in which they were played, the newest last."""
    zone: Zone | None


def outlooks(ranked: Standings) -> dict[int, Outlook]:
    """By entrant. Empty unless the tournament is a division."""
    division, season = ranked.tournament, ranked.tournament.season
    if season is None or division.status == Tournament.Status.ENTRIES:
        return {}
    rows, levels = ranked.overall, list(season.divisions.values_list("level", flat=True))
    zone_of = zones(
        [row.entrant for row in rows],
        up=season.promoted if division.level != min(filter(None, levels)) else 0,
        down=season.relegated if division.level != max(filter(None, levels)) else 0,
        gone=[pk for pk, listed in ranked.roll.items() if listed.gone],
    )
    in_order = division.fixtures.order_by("starts_at", "pk").values_list("pk", flat=True)
    turn, most = {pk: index for index, pk in enumerate(in_order)}, max((row.played for row in rows), default=0)
    is_open = division.status == Tournament.Status.RUNNING
    return {
        row.entrant: Outlook(
            most - row.played if is_open and not ranked.roll[row.entrant].gone else 0,
            [one.verdict for one in sorted(row.results, key=lambda one: turn.get(one.fixture or 0, 0)) if one.verdict][
                -FORM:
            ],
            zone_of.get(row.entrant),
        )
        for row in rows
    }
