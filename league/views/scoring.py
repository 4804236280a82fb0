"""The page that a side's private link opens."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubs.actors import Actor, ActorKind
from clubs.errors import Refused
from clubs.models import Link
from clubs.pages import live_page, private_page
from league.models import FixtureMatch
from matches.forms.rounds import RoundForm, UndoForm, VersionForm
from matches.models import Match
from matches.services.links import live_links
from matches.services.sheets import confirm_sheet, void_round
from matches.views.reporting import next_round_form, take_round

from .sheets import in_tournaments, sheet_context, sheet_stamp


@private_page
def side_link(request: HttpRequest, key: str) -> HttpResponse:
    link = get_object_or_404(Link, key=key, scope=Link.Scope.SIDE)
    match = None if link.revoked_at else in_tournaments().filter(pk=link.subject_id).first()
    if match is None:
        problem = {"title": _("This link no longer works"), "advice": _("Ask the desk for your new one.")}
        return render(request, "problem.html", problem, status=410)
    form, status = None, 200
    if request.method == "POST":
        context = sheet_context(match)
        by = _actor(context, link)
        if request.POST.get("do") in ("confirm", "undo"):
            _press_button(request, match, by)
            return redirect(link)
        if (form := take_round(request, context["shown"], by)) is None:
            return redirect(link)
        match, status = in_tournaments().get(pk=match.pk), 409 if form.is_stale else 200 if form.doubt else 400
    return live_page(
        request,
        "league/score.html",
        stamp=sheet_stamp(match),
        context=lambda: _context(match, link, form),
        status=status,
    )


def _actor(context: dict[str, Any], link: Link) -> Actor:
    return Actor(ActorKind.SIDE, context["shown"].side_names[link.side - 1], link.side)


def _press_button(request: HttpRequest, match: Match, by: Actor) -> None:
    confirms = request.POST["do"] == "confirm"
    form = (VersionForm if confirms else UndoForm)(request.POST)
    try:
        if not form.is_valid():
            raise Refused("bad_form", _("That didn't arrive whole. Try again."))
        if confirms:
            confirm_sheet(match.pk, by=by, **form.cleaned_data)
        else:
            void_round(match.pk, by=by, reason=_("Undone at the table"), **form.cleaned_data)
    except Refused as refused:
        messages.error(request, refused.message)


def _context(match: Match, link: Link, form: RoundForm | None) -> dict[str, Any]:
    context = sheet_context(match)
    shown = context["shown"]
    if form and form.is_stale:
        form.catch_up(number=shown.sheet.next_number, version=match.version)
    return context | {
        "side": link.side,
        "form": form or next_round_form(shown),
        "may_confirm": match.may_confirm(_actor(context, link)),
        "next_link": _next_link(match, link.side)
        if match.status not in (Match.Status.OPEN, Match.Status.UNCONFIRMED)
        else None,
    }


def _next_link(match: Match, side: int) -> Link | None:
    """The same entrants' link to their next match, so that one link from the desk lasts them all night."""
    if match.leg.discarded or not match.leg.entrants:
        return None
    ours = match.leg.entrants[side - 1]
    legs = FixtureMatch.objects.filter(
        fixture__slots__entrant=ours[0],
        discarded=False,
        match__status__in=[Match.Status.OPEN, Match.Status.UNCONFIRMED],
    )
    leg = legs.order_by("fixture__draw__number", "number").first()
    if leg is None or ours not in leg.entrants:
        return None
    # A link that the desk replaced had leaked, perhaps through this one, so its successor comes from the desk alone.
    return live_links([leg.match_id]).filter(side=leg.entrants.index(ours) + 1, is_replacement=False).first()
