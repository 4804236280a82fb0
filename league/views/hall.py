"""For everybody in the hall: finding one's name, and the projector."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from clubs.text import folded
from league.ranking.measures import Measure
from league.services.board import group_name
from league.services.roll import roll_of
from league.services.seating import current_cards, sittings
from league.services.standings import Standings

from .figures import as_text
from .frame import tournament_page, visible_tournament
from .layout import Stages
from .tournaments import champions

FOUND_SHOWN = 30


def find(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = visible_tournament(request, pk, with_scores=False)

    def context() -> dict[str, Any]:
        roll, words = roll_of(tournament), folded(request.GET.get("q", "")[:100]).split()
        found = [
            sitting
            for sitting in sittings(tournament, roll, current_cards(tournament, roll))
            if all(word in folded(f"{sitting.name} {sitting.entrant.name}") for word in words)
        ]
        found.sort(key=lambda sitting: not all(word in folded(sitting.name) for word in words))
        return {"query": request.GET.get("q", "")[:100], "found": found[:FOUND_SHOWN], "more": len(found[FOUND_SHOWN:])}

    return tournament_page(request, tournament, "find", context)


def projector(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = visible_tournament(request, pk, with_scores=False)

    def context() -> dict[str, Any]:
        ranked = Standings(tournament)
        cards = current_cards(tournament, ranked.roll)
        draws = tournament.drawn.filter(number__in={card.draw for card in cards if not card.queued})
        draw = draws.exclude(clock_allows=None).first() or draws.first()
        return {
            "stage": Stages(tournament).of_draw(draw.number) if draw else "",
            "clock": draw.clock() if draw else None,
            "seating": [sitting for sitting in sittings(tournament, ranked.roll, cards) if sitting.card],
            "rows": _rows(ranked) if tournament.outcomes.exclude(match=None).exists() else [],
            "champions": champions(tournament, ranked),
        }

    return tournament_page(request, tournament, "projector", context)


def _rows(ranked: Standings) -> list[dict[str, Any]]:
    """Each with its first two figures: more can't be read from the back."""
    measures = [measure for measure in ranked.tournament.measures if measure is not Measure.HEAD_TO_HEAD][:2]
    return [
        {
            "rank": f"{'' if ranked.places else group_name(ranked.group_of.get(row.entrant, 0))}{row.rank}",
            "name": ranked.roll[row.entrant].name,
            "figures": [as_text(measure, row.figures[measure]) for measure in measures],
        }
        for row in ranked.overall
    ]
