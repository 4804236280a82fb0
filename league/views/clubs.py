"""The front page and a club's page."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from clubs.models import Club
from clubs.pages import live_page, stamp
from league.models import RatingBook, Tournament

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
    public = Tournament.objects.filter(club=shown, public=True)

    def context() -> dict[str, Any]:
        past = public.filter(status=Tournament.Status.FINISHED).order_by("-pk").values_list("pk", flat=True)
        page = Paginator(list(past), LISTED).get_page(request.GET.get("page"))
        return {
            "club": shown,
            "current": public.exclude(status=Tournament.Status.FINISHED).for_listing(),
            "finished": public.filter(pk__in=page.object_list).for_listing(),
            "page": page,
            "ratings": public_ratings(shown)[:BEST_RATED],
        }

    rated = RatingBook.objects.filter(club=shown).values_list("version", flat=True)
    versions = stamp(*public.order_by("pk").values_list("pk", "version"), *rated)
    return live_page(request, "league/club.html", stamp=versions, context=context)
