"""Typing in results from paper, one table after another. It is the one page that a scorekeeper has."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from clubs.actors import Actor, ActorKind
from clubs.errors import Refused, refusals_shown_on
from clubs.views import organiser, posted
from league.forms.fast_entry import FastEntryForm
from league.models import Tournament
from league.services.floor import on_the_floor
from league.services.roll import roll_of
from league.views.frame import stamp_of
from league.views.layout import Stages
from league.views.sheets import in_tournaments, sheet_context
from matches.models import Match
from matches.services.paper import enter_paper
from matches.services.sheets import enter_totals

from .desk import desk_page


def fast_entry(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    by = organiser(request).actor_in(tournament.club_id)
    form, done = FastEntryForm(posted(request), sides=len(tournament.table.sides)), ""
    if form.is_valid():
        with refusals_shown_on(form):
            done = _enter(tournament, form, by)
    if form.is_bound and request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        errors = [str(error) for errors in form.errors.values() for error in errors]
        return JsonResponse({"ok": not errors, "text": " ".join(errors) or done})
    if done:
        messages.success(request, done)
        return redirect(request.path)
    context = {"form": form, "stamp": stamp_of(tournament), "tables": _waiting(tournament)}
    return desk_page(request, tournament, "fast_entry", **context, only_scores=by.kind is ActorKind.SCOREKEEPER)


def _waiting(tournament: Tournament) -> list[dict[str, Any]]:
    """The matches that need a result, in the order in which each table plays them."""
    floor = sorted(on_the_floor(tournament, roll_of(tournament)), key=lambda card: (card.table, card.queued, card.draw))
    stages = Stages(tournament)
    return [
        {
            "table": card.table,
            "match": leg.id,
            "names": [side.name for side in card.sides if side.ids in leg.entrants],
            "queued": card.queued,
            "stage": stages.of(card),
            "disputed": leg.disputed,
        }
        for card in floor
        for leg in card.legs
        if leg.status in Match.IN_PLAY
    ]


def _enter(tournament: Tournament, form: FastEntryForm, by: Actor) -> str:
    said = form.cleaned_data
    at_table = in_tournaments().filter(group=tournament.group_id, leg__fixture__table=said["table"])
    pk = said["match"] or next((one["match"] for one in _waiting(tournament) if one["table"] == said["table"]), None)
    match = at_table.filter(pk=pk).first() if pk else at_table.exclude(finished_at=None).order_by("finished_at").last()
    if match is None:
        raise Refused("no_such_table", _("Nobody is playing at table %(table)d.") % said, "table")
    if said["rounds"]:
        enter_paper(match.pk, said["rounds"], by=by, points=form.points, time_ran_out=said["time_ran_out"])
    else:
        enter_totals(match.pk, form.points, by=by, time_ran_out=said["time_ran_out"])
    sides = sheet_context(at_table.get(pk=match.pk))["shown"].sides
    score = ", ".join(f"{side.name} {side.points}" for side in sides)
    return _("Table %(table)d: %(score)s") % {"table": said["table"], "score": score}
