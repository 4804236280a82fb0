"""A captain's private link: the team's fixtures, and the sheet for each night."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubs.errors import refusals_shown_on
from clubs.languages import follow_club
from clubs.models import Link
from clubs.pages import live_page, private_page
from clubs.views import posted
from league.forms.captains import NightForm
from league.models import Entrant, Tournament
from league.services.board import cards_of
from league.services.captains import hand_in
from league.services.roll import roll_of
from matches.models import Match

from .frame import about, stamp_of, stamped
from .layout import Stages, by_date
from .scoring import revoked


def _team(request: HttpRequest, key: str) -> Entrant | None:
    link = get_object_or_404(Link, key=key, scope=Link.Scope.CAPTAIN)
    entrant = None if link.revoked_at else Entrant.objects.filter(pk=link.subject_id).select_related("team").first()
    if entrant:
        entrant.tournament = stamped(Tournament.objects.all()).get(pk=entrant.tournament_id)
        follow_club(request, entrant.tournament.club.language)
    return entrant


@private_page
def captain_page(request: HttpRequest, key: str) -> HttpResponse:
    if (entrant := _team(request, key)) is None:
        return revoked(request)
    tournament = entrant.tournament

    def context() -> dict[str, object]:
        cards = [card for card in cards_of(tournament, roll_of(tournament), slots__entrant=entrant) if card.legs]
        waiting = Match.objects.filter(leg__fixture__slots__entrant=entrant, status=Match.Status.UNCONFIRMED)
        to_confirm = {
            fixture
            for fixture, sides, ended_by in waiting.values_list("leg__fixture", "leg__entrants", "ended_by")
            if ended_by and sides[ended_by - 1] != [entrant.pk]
        }
        return about(tournament) | {
            "entrant": entrant,
            "key": key,
            "to_confirm": [card for card in by_date(cards) if card.id in to_confirm],
            "coming": [card for card in by_date(cards) if not card.is_decided and card.id not in to_confirm],
            "played": [card for card in reversed(by_date(cards)) if card.is_decided],
        }

    return live_page(request, "league/captain.html", stamp=stamp_of(tournament), context=context)


@private_page
def night_page(request: HttpRequest, key: str, pk: int) -> HttpResponse:
    if (entrant := _team(request, key)) is None:
        return revoked(request)
    tournament = entrant.tournament
    fixture = get_object_or_404(tournament.fixtures.exclude(draw__published_at=None), pk=pk, slots__entrant=entrant)
    form = NightForm(posted(request), entrant=entrant, fixture=fixture)
    if form.is_valid():
        with refusals_shown_on(form):
            hand_in(entrant, fixture, form.lines, confirm=request.POST.get("do") == "confirm")
            messages.success(request, _("Saved."))
            return redirect(request.path)
    if form.is_bound:
        form.catch_up()
    [card] = cards_of(tournament, roll_of(tournament), pk=pk)
    context = about(tournament) | {
        "entrant": entrant,
        "key": key,
        "card": card,
        "stage": Stages(tournament).of(card),
        "form": form,
        "may_confirm": tournament.group.confirmation == "opponents" and any(row.awaits_us for row in form.rows),
        "is_open": any(row.takes_players for row in form.rows),
    }
    return render(request, "league/night.html", context, status=400 if form.errors else 200)
