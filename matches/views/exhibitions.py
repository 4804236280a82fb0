from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from clubs.pages import check_visible, live_page, stamp
from matches.models import Exhibition, ExhibitionSchedule

from .sheet import SheetShown

LISTED = 30


def _exhibitions() -> QuerySet[Exhibition]:
    return Exhibition.objects.select_related("schedule__club", "match", "job")


def exhibitions(request: HttpRequest) -> HttpResponse:
    latest = _exhibitions().filter(schedule__public=True).order_by("-due_at")[:LISTED]
    coming = ExhibitionSchedule.objects.filter(public=True, paused=False).exclude(next_at=None)
    sheets = [f"match__{name}" for name in SheetShown.PREFETCH]
    return live_page(
        request,
        "matches/exhibitions.html",
        stamp=stamp(*latest.values_list("pk", "match__version"), *coming.values_list("pk", "next_at")),
        context=lambda: {
            "played": [(played, SheetShown(played.match)) for played in latest.prefetch_related(*sheets)],
            "coming": coming.select_related("club").order_by("next_at")[:LISTED],
        },
    )


def exhibition(request: HttpRequest, pk: int) -> HttpResponse:
    played = get_object_or_404(_exhibitions(), pk=pk)
    check_visible(request, played.schedule.club_id, public=played.schedule.public)
    return live_page(
        request,
        "matches/exhibition.html",
        stamp=stamp(played.pk, played.match.version, played.status),
        context=lambda: {"exhibition": played, "club": played.schedule.club, "shown": SheetShown.of(played.match)},
    )
