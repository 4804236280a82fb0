"""What the desk's decisions do to matches, beside their sheets."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from league.models import FixtureMatch, Penalty, Tournament
from league.ranking.results import Kind
from matches.models import Match


@dataclass
class Ruling:
    forfeited: set[int] = field(default_factory=set)
    """The entrants who lose whatever the sheet says: absent, withdrawn or penalised."""
    docked: Counter[int] = field(default_factory=Counter)


def rulings_in(tournament: Tournament, only: Collection[int] | None = None) -> defaultdict[int, Ruling]:
    """By match id, for the few matches that have one."""
    legs = FixtureMatch.objects.filter(fixture__tournament=tournament, discarded=False)
    legs = legs if only is None else legs.filter(match__in=only)
    rulings: defaultdict[int, Ruling] = defaultdict(Ruling)
    awarded = legs.filter(match__status=Match.Status.CANCELLED, fixture__outcomes__kind=Kind.FORFEIT)
    matches = {(fixture, number): match for fixture, number, match in awarded.values_list("fixture", "number", "match")}
    # A forfeit's outcome names no match, but an entrant's outcomes in a fixture are stored in its matches' order.
    outcomes = tournament.outcomes.filter(fixture__in=awarded.values("fixture")).order_by("pk")
    counted: Counter[tuple[int, int]] = Counter()
    for fixture, entrant, kind in outcomes.values_list("fixture", "entrant", "kind"):
        counted[fixture, entrant] += 1
        if kind == Kind.FORFEIT and (match := matches.get((fixture, counted[fixture, entrant]), 0)):
            rulings[match].forfeited.add(entrant)
    for penalty in Penalty.objects.filter(leg__in=legs, reversed_at=None).select_related("leg"):
        if penalty.loses_match:
            rulings[penalty.leg.match_id].forfeited.add(penalty.entrant_id)
        elif penalty.points:
            rulings[penalty.leg.match_id].docked[penalty.entrant_id] += penalty.points
    return rulings
