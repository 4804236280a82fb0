"""What other sites and programs show: calendar feeds, and standings or a bracket in a frame."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.clickjacking import xframe_options_exempt

from clubs.languages import follow_club
from clubs.models import Player
from clubs.pages import live_page
from league.exchange import calendars
from league.models import Entrant, Team, Tournament

from .frame import about, stamp_of, stamped
from .tournaments import bracket_shown, standings_shown


@xframe_options_exempt
def embedded(request: HttpRequest, pk: int, what: str) -> HttpResponse:
    """The only page that may be framed. It has no form, and is the same whoever is signed in."""
    public = Tournament.objects.filter(public=True).select_related("club")
    tournament = get_object_or_404(stamped(public) if what == "bracket" else public, pk=pk)
    follow_club(request, tournament.club.language)
    if what == "bracket" and not (tournament.is_bracket or tournament.has_playoff):
        raise Http404
    shown = bracket_shown if what == "bracket" else standings_shown
    return live_page(
        request,
        "league/embedded.html",
        stamp=stamp_of(tournament),
        context=lambda: {**about(tournament), "what": what, **shown(tournament)},
    )


def tournament_calendar(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk, public=True)
    return _feed(calendars.of_tournament(tournament, request.build_absolute_uri))


def team_calendar(request: HttpRequest, handle: str) -> HttpResponse:
    team = get_object_or_404(Team, handle=handle)
    return _feed(calendars.of_entrants(team.name, team.entrants.all(), request.build_absolute_uri))


def player_calendar(request: HttpRequest, handle: str) -> HttpResponse:
    player = get_object_or_404(Player, handle=handle, hidden=False)
    entrants = Entrant.objects.filter(members__player=player)
    return _feed(calendars.of_entrants(player.name, entrants, request.build_absolute_uri))


def _feed(calendar: bytes) -> HttpResponse:
    return HttpResponse(calendar, "text/calendar; charset=utf-8", headers={"Cache-Control": "no-cache"})
