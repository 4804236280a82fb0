"""What every page of a tournament starts from."""

from collections.abc import Callable
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from clubs.languages import follow_club
from clubs.pages import check_visible, is_unchanged, live_page, stamp
from league.models import Tournament
from league.services.sign_ups import is_open
from matches.models import Match
from matches.wording import RULE_CHOICES


def stamped(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    """A round doesn't touch its tournament's row, so a page that shows running scores also watches the matches."""
    sheets = Match.objects.filter(group=OuterRef("group")).values("group").annotate(sum=Sum("version")).values("sum")
    return tournaments.select_related("club").annotate(sheets_version=Subquery(sheets))


def stamp_of(tournament: Tournament) -> str:
    return stamp("tournament", tournament.pk, tournament.version, getattr(tournament, "sheets_version", None))


def visible_tournament(request: HttpRequest, pk: int, *, with_scores: bool = True) -> Tournament:
    tournaments = stamped(Tournament.objects.all()) if with_scores else Tournament.objects.select_related("club")
    tournament = get_object_or_404(tournaments, pk=pk)
    follow_club(request, tournament.club.language)
    if not is_unchanged(request, stamp_of(tournament)):
        check_visible(request, tournament.club_id, public=tournament.public)
    return tournament


def about(tournament: Tournament) -> dict[str, Any]:
    return {"tournament": tournament, "club": tournament.club, "rules_name": RULE_CHOICES[tournament.rules.preset]}


def tournament_page(
    request: HttpRequest, tournament: Tournament, tab: str, context: Callable[[], dict[str, Any]]
) -> HttpResponse:
    return live_page(
        request,
        f"league/{tab}.html",
        stamp=stamp_of(tournament),
        context=lambda: {**about(tournament), "tab": tab, "takes_sign_ups": is_open(tournament), **context()},
    )


def number_asked(request: HttpRequest, name: str) -> int | None:
    asked = request.GET.get(name, "")
    return int(asked) if asked.isdecimal() and len(asked) < 5 else None
