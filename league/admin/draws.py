"""The desk's pages about draws: make, look over, change, publish, undo."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from clubs.admin.base import told
from clubs.errors import refusals_shown_on
from clubs.views import posted
from league.forms.desk import SwapEntrantsForm, SwapTablesForm
from league.models import Tournament
from league.services import swaps
from league.services.draws import RematchNeeded, make_draw, publish_draw, undo_draw
from league.views.frame import number_asked
from league.views.tournaments import one_draw

from .desk import desk_page, to_desk


def next_draw(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    as_draft, asked = "draft" in request.POST, request.POST.get("number", "")
    number = int(asked) if asked.isdecimal() and len(asked) < 5 else None
    with told(request, "" if as_draft else _("The draw is published.")):
        try:
            draw = make_draw(
                tournament, allow_rematch="allow_rematch" in request.POST, publish=not as_draft, number=number
            )
        except RematchNeeded as needed:
            return desk_page(request, tournament, "desk", "rematch", question=needed.message, next_number=number)
        return _to_draw(tournament, draw.number) if as_draft else to_desk(tournament)
    return to_desk(tournament)


def draws(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    shown = one_draw(tournament, number_asked(request, "draw"), drafts=True)
    draw = tournament.drawn.filter(number=shown["number"]).first()
    seated = [
        listed for _name, cards in shown["parts"] for card in cards for side in card.sides for listed in side.entrants
    ]
    asked = request.POST.get("do") if draw else None
    entrants = SwapEntrantsForm(posted(request) if asked == "entrants" else None, entrants=seated, prefix="entrants")
    tables = SwapTablesForm(posted(request) if asked == "tables" else None, prefix="tables")
    if draw and entrants.is_valid():
        with refusals_shown_on(entrants):
            chosen = (tournament.entrants.get(pk=pk) for pk in entrants.cleaned_data.values())
            for warning in swaps.swap_entrants(draw, *chosen):
                messages.warning(request, warning)
            return _to_draw(tournament, draw.number)
    if draw and tables.is_valid():
        with refusals_shown_on(tables):
            swaps.swap_tables(draw, **tables.cleaned_data)
            return _to_draw(tournament, draw.number)
    is_latest = draw and not tournament.drawn.filter(batch__gt=draw.batch).exists()
    return desk_page(
        request,
        tournament,
        "draws",
        **shown,
        draw=draw,
        is_latest=is_latest,
        entrants_form=entrants,
        tables_form=tables,
    )


def publish(request: HttpRequest, tournament: Tournament, pk: int) -> HttpResponse:
    draw = tournament.drawn.filter(pk=pk).first()
    if draw is None:
        messages.error(request, _("Results or entrants changed after that draft was made. Draw again."))
        return to_desk(tournament)
    with told(request, _("The draw is published.")):
        publish_draw(draw)
    return to_desk(tournament)


def undo(request: HttpRequest, tournament: Tournament, pk: int) -> HttpResponse:
    with told(request, _("The draw is undone.")):
        undo_draw(get_object_or_404(tournament.drawn, pk=pk))
    return to_desk(tournament)


def _to_draw(tournament: Tournament, number: int) -> HttpResponse:
    return redirect(f"{reverse('admin:league_tournament_draws', args=[tournament.pk])}?draw={number}")
