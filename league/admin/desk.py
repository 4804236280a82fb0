"""The desk: watching results come in, handing out links, and finishing."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from clubs.admin.base import admin_page, told
from clubs.errors import Conflict
from clubs.pages import live_page
from league.models import Fixture, Tournament
from league.services import tournaments
from league.services.board import cards_of
from league.services.changing import has_draws_left, undecided
from league.services.draws import check_ready
from league.services.standings import Standings
from league.views.frame import about, stamp_of
from league.views.layout import Stages
from league.views.tournaments import champions
from matches.models import Match
from matches.services.links import live_links


def desk_page(
    request: HttpRequest, tournament: Tournament, tab: str, template: str = "", **context: Any
) -> HttpResponse:
    template = f"admin/league/{template or tab}.html"
    return admin_page(request, template, **{"title": tournament.name, **about(tournament), "tab": tab, **context})


def to_desk(tournament: Tournament) -> HttpResponse:
    return redirect("admin:league_tournament_desk", tournament.pk)


def desk(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if tournament.status == Tournament.Status.ENTRIES:
        return redirect("admin:league_tournament_entrants", tournament.pk)

    def context() -> dict[str, Any]:
        ranked, stages = Standings(tournament), Stages(tournament)
        in_play = cards_of(tournament, ranked.roll, state=Fixture.State.PLAYING, draw__number__in=_in_play(tournament))
        latest = tournament.group.matches.filter(status=Match.Status.FINISHED).order_by("-finished_at")[:8]
        recent = list(latest.values_list("leg__fixture", flat=True))
        finished = cards_of(tournament, ranked.roll, pk__in=recent, state=Fixture.State.DECIDED)
        return {
            **admin.site.each_context(request),
            **about(tournament),
            "title": tournament.name,
            "tab": "desk",
            "to_confirm": [card for card in in_play if card.status == Match.Status.UNCONFIRMED],
            "playing": stages.headed([card for card in in_play if card.status == Match.Status.OPEN]),
            "finished": sorted(finished, key=lambda card: recent.index(card.id)),
            "champions": champions(tournament, ranked),
            **next_step(tournament),
        }

    return live_page(request, "admin/league/desk.html", stamp=stamp_of(tournament), context=context)


def next_step(tournament: Tournament) -> dict[str, Any]:
    """The next draw, and what it is waiting for."""
    if tournament.stopped or not has_draws_left(tournament):
        return {}
    made = tournament.drawn.exclude(published_at=None).count()
    step = {
        "next_number": made + 1,
        "next_is_playoff": tournament.has_playoff
        and made >= ((tournament.draws or 1) if tournament.is_drawn_in_turn else 1),
        "draft": tournament.drawn.filter(published_at=None).first(),
    }
    try:
        check_ready(tournament)
    except Conflict as conflict:
        return {**step, "waiting_for": conflict.message}
    return step


def _in_play(tournament: Tournament) -> list[int]:
    """The draws that the desk is busy with. All of a round robin is open at once, so it takes those that have begun."""
    playing = tournament.fixtures.filter(state=Fixture.State.PLAYING).values_list("draw__number", flat=True)
    begun = playing.filter(draw__is_knockout=True) | playing.filter(legs__match__points__isnull=False)
    return [*playing.order_by("draw__number")[:1], *begun.order_by().distinct()]


def links(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    cards = cards_of(
        tournament, Standings(tournament).roll, state=Fixture.State.PLAYING, draw__number__in=_in_play(tournament)
    )
    legs = [(card, leg) for card in cards for leg in card.legs if leg.status != Match.Status.FINISHED]
    found = {(link.subject_id, link.side): link for link in live_links([leg.id for _card, leg in legs])}
    stages = Stages(tournament)
    tables = [
        {
            "card": card,
            "leg": leg,
            "stage": stages.of(card),
            "sides": [
                (side.name, found.get((leg.id, leg.entrants.index(side.ids) + 1)))
                for side in card.sides
                if side.ids in leg.entrants
            ],
        }
        for card, leg in legs
    ]
    return desk_page(request, tournament, "links", tables=tables)


def finish(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if request.method != "POST":
        return desk_page(request, tournament, "desk", "finish", undecided=undecided(tournament))
    with told(request, _("The tournament is finished.")):
        tournaments.finish_tournament(tournament)
    return to_desk(tournament)


def reopen(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    with told(request, _("The tournament is running again.")):
        tournaments.reopen_tournament(tournament)
    return to_desk(tournament)


def remove(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if request.method != "POST":
        return desk_page(request, tournament, "settings", "remove")
    with told(request, _("The tournament is deleted.")):
        tournaments.delete_tournament(tournament)
        return redirect("admin:index")
    return to_desk(tournament)
