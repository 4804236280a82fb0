"""For everybody in the hall: finding one's name, and the projector."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from clubs.languages import follow_club
from clubs.pages import check_visible, is_unchanged, live_page, stamp
from clubs.text import folded
from league.models import Tournament
from league.ranking.measures import Measure
from league.services.board import group_name
from league.services.seating import current_cards, sittings
from league.services.sign_ups import is_open
from league.services.standings import Standings
from matches.views.exhibitions import on_show, stamp_of_exhibition, unfolding_in

from .figures import as_text
from .frame import about, seconds_between_polls, snapshot_shown, stamp_of, tournament_page, visible_tournament
from .layout import Stages
from .tournaments import champions

FOUND_SHOWN = 30


def find(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = visible_tournament(request, pk, scores="never")
    now = snapshot_shown(tournament)

    def context() -> dict[str, Any]:
        words = folded(request.GET.get("q", "")[:100]).split()
        found = [sitting for sitting, names in now.seating if all(word in names for word in words)]
        found.sort(key=lambda sitting: not all(word in folded(sitting.name) for word in words))
        shown = {"found": found[:FOUND_SHOWN], "more": len(found[FOUND_SHOWN:])}
        return {"query": request.GET.get("q", "")[:100], "every": seconds_between_polls(len(now.rows)), **shown}

    return tournament_page(request, tournament, "find", context)


def projector(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament.objects.select_related("club"), pk=pk)
    follow_club(request, tournament.club.language)
    exhibition = unfolding_in(tournament.club_id)
    current = stamp(stamp_of(tournament), stamp_of_exhibition(exhibition))
    if not is_unchanged(request, current):
        check_visible(request, tournament.club_id, public=tournament.public)

    def context() -> dict[str, Any]:
        ranked = Standings(tournament)
        cards = current_cards(tournament, ranked.roll)
        draws = tournament.drawn.filter(number__in={card.draw for card in cards if not card.queued})
        draw = draws.exclude(clock_allows=None).first() or draws.first()
        return {
            **about(tournament),
            **(on_show(exhibition) if exhibition else {}),
            "takes_sign_ups": is_open(tournament),
            "stage": Stages(tournament).of_draw(draw.number) if draw else "",
            "clock": draw.clock_in_play() if draw else None,
            "seating": [sitting for sitting in sittings(tournament, ranked.roll, cards) if sitting.card],
            "rows": _rows(ranked) if tournament.outcomes.exclude(match=None).exists() else [],
            "champions": champions(tournament, ranked),
        }

    return live_page(request, "league/projector.html", stamp=current, context=context)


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
