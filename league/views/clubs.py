"""The front page and a club's page."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from clubs.languages import follow_club
from clubs.models import Club
from clubs.pages import live_page, stamp
from league.models import Entrant, RatingBook, Season, Tournament

from .profiles import public_ratings

LISTED = 24
BEST_RATED = 5


def home(request: HttpRequest) -> HttpResponse:
    public = Tournament.objects.filter(public=True)
    context = {
        "clubs": Club.objects.filter(Exists(public.filter(club=OuterRef("pk")))).order_by("is_demo", "name"),
        "running": public.filter(status=Tournament.Status.RUNNING).for_listing()[:LISTED],
    }
    return render(request, "league/home.html", context)


def club(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(Club, pk=pk)
    follow_club(request, shown.language)
    public = Tournament.objects.filter(club=shown, public=True)

    def context() -> dict[str, Any]:
        past = (
            public.filter(status=Tournament.Status.FINISHED, season=None).order_by("-pk").values_list("pk", flat=True)
        )
        page = Paginator(list(past), LISTED).get_page(request.GET.get("page"))
        return {
            "club": shown,
            "current": public.filter(season=None).exclude(status=Tournament.Status.FINISHED).for_listing(),
            "finished": public.filter(pk__in=page.object_list).for_listing(),
            "page": page,
            "seasons": _seasons(shown),
            "ratings": public_ratings(shown)[:BEST_RATED],
        }

    rated = RatingBook.objects.filter(club=shown).values_list("version", flat=True)
    versions = stamp(
        *public.order_by("pk").values_list("pk", "version"), *rated, *shown.seasons.values_list("updated_at")
    )
    return live_page(request, "league/club.html", stamp=versions, context=context)


def _seasons(club: Club) -> list[tuple[Season, list[str]]]:
    """The latest first, each with its champions."""
    public = club.seasons.filter(public=True).order_by("-first_date").prefetch_related("divisions")
    won = Entrant.objects.filter(pk__in=[pk for season in public for pk in season.champions], tournament__public=True)
    names = {one.pk: str(one) for one in won.select_related("player", "team", "pair__first", "pair__second")}
    return [(season, [names[pk] for pk in season.champions if pk in names]) for season in public]
