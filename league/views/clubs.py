"""The front page, a club's page and a player's."""

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from clubs.languages import follow_club
from clubs.models import Club, Player
from clubs.pages import live_page, stamp
from league.models import Tournament

LISTED = 24


def home(request: HttpRequest) -> HttpResponse:
    public = Tournament.objects.filter(public=True)
    context = {
        "clubs": Club.objects.filter(Exists(public.filter(club=OuterRef("pk")))).order_by("is_demo", "sort_name"),
        "running": public.filter(status=Tournament.Status.RUNNING).for_listing()[:LISTED],
    }
    return render(request, "league/home.html", context)


def club(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Club, pk=pk)
    follow_club(request, shown.language)
    public = Tournament.objects.filter(club=shown, public=True).for_listing()
    context = {
        "club": shown,
        "current": public.exclude(status=Tournament.Status.FINISHED),
        "finished": public.filter(status=Tournament.Status.FINISHED),
    }
    versions = stamp(*public.values_list("pk", "version"))
    return live_page(request, "league/club.html", stamp=versions, context=lambda: context)


def player(request: HttpRequest, handle: str) -> HttpResponse:
    shown = get_object_or_404(Player.objects.select_related("club"), handle=handle, hidden=False)
    follow_club(request, shown.club.language)
    entries = shown.entries.filter(tournament__public=True).order_by("-tournament")
    names = ("entrant__player", "entrant__team", "entrant__pair__first", "entrant__pair__second")
    context = {"player": shown, "club": shown.club, "entries": entries.select_related("tournament", *names)}
    return render(request, "league/player.html", context)
