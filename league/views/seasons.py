"""A season's public pages: its tables, and its calendar."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from clubs.languages import follow_club
from clubs.pages import check_visible, live_page, stamp
from league.models import Season, Tournament
from league.services.board import cards_of
from league.services.roll import roll_of
from matches.models import Match

from .layout import by_date
from .tournaments import standings_shown


def tables(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(request, pk, "tables", lambda divisions: {"shown": [(one, standings_shown(one)) for one in divisions]})


def fixtures(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(request, pk, "fixtures", nights)


def nights(divisions: Sequence[Tournament]) -> dict[str, Any]:
    """Every fixture under its date: those to come from the next on, and results from the latest back."""
    owners = {
        card.id: (card, division)
        for division in divisions
        for card in cards_of(division, roll_of(division))
        if not card.is_bye
    }
    cards = by_date([card for card, _division in owners.values()])

    def under_dates(some: list[Any]) -> list[tuple[Any, list[Any]]]:
        days = groupby(some, lambda card: card.starts_at and card.starts_at.astimezone(divisions[0].club.zone).date())
        return [(day, [owners[card.id] for card in part]) for day, part in days]

    return {
        "postponed": [owners[card.id] for card in cards if card.is_postponed],
        "coming": under_dates([card for card in cards if not (card.is_decided or card.postponed)]),
        "played": under_dates([card for card in cards if card.is_decided])[::-1],
    }


def _page(
    request: HttpRequest, pk: int, tab: str, context: Callable[[list[Tournament]], dict[str, Any]]
) -> HttpResponse:
    season = get_object_or_404(Season.objects.select_related("club").prefetch_related("divisions__club"), pk=pk)
    follow_club(request, season.club.language)
    check_visible(request, season.club_id, public=season.public)
    divisions = [division for division in season.in_order() if division.public or not season.public]

    def shown() -> dict[str, Any]:
        others = season.club.seasons.filter(public=True)
        around = {"before": others.filter(next=season).first(), "after": others.filter(previous=season).first()}
        return {"season": season, "club": season.club, "tab": tab, **around, **context(divisions)}

    sheets = Match.objects.filter(group__tournament__season=season)
    scores = sheets.aggregate(Sum("version")) if tab == "fixtures" else None
    current = stamp(
        scores,
        season.pk,
        season.updated_at,
        season.club.name,
        season.club.time_zone,
        *((division.pk, division.version) for division in divisions),
    )
    return live_page(request, f"league/season_{tab}.html", stamp=current, context=shown)
