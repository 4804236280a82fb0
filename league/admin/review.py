"""Showing the organiser what a change would do, before it is done."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from clubs.admin.base import admin_page
from league.models import Tournament
from league.services.changing import locked
from league.services.corrections import apply_change
from league.views.layout import Stages

RANKS_SHOWN = 12


def reviewed(request: HttpRequest, tournament: Tournament, change: Callable[[], object]) -> HttpResponse | None:
    """Make the change and give None, or give a page that says what would follow and sends the same form again.

    Agreeing covers only the played fixtures that the page listed. If another has been played since, it asks again.
    """
    agreed = set(request.POST.getlist("discard"))
    with locked(tournament):
        effect = apply_change(tournament, change, preview=True)
        if effect.is_slight or ("reviewed" in request.POST and {str(card.id) for card in effect.discarded} <= agreed):
            apply_change(tournament, change, discard_played=True)
            return None
    stages = Stages(tournament)
    return admin_page(
        request,
        "admin/league/review.html",
        title=_("This is what would change"),
        tournament=tournament,
        effect=effect,
        back=reverse("admin:league_tournament_desk", args=[tournament.pk]),
        moved=[(stages.of(old), old, new) for old, new in effect.moved],
        discarded=[(stages.of(card), card) for card in effect.discarded],
        ranks=effect.ranks[:RANKS_SHOWN],
        more_ranks=len(effect.ranks[RANKS_SHOWN:]),
        fields=[
            (name, value)
            for name, values in request.POST.lists()
            for value in values
            if name not in ("csrfmiddlewaretoken", "discard", "reviewed")
        ],
    )
