"""The desk's pages about who is playing."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubs.admin.base import told
from clubs.errors import refusals_shown_on
from clubs.views import organiser, posted
from league.forms.desk import BotsForm, EntrantForm, LeavingForm, PasteForm, ReplaceForm
from league.models import Entrant, EntrantPlayer, SignUp, Tournament
from league.services import absences, entries, line_ups, rehearsals, seeding
from league.services.pasting import enter_pasted, player_called
from league.services.player_links import player_links, replace_player_link
from league.services.roll import roll_of
from league.services.settings import misfit
from league.services.sign_ups import is_open, waiting_list

from .desk import desk_page, door_counts, next_step
from .review import reviewed


def entrants(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form = PasteForm(posted(request), tournament=tournament)
    if form.is_valid():
        with refusals_shown_on(form):
            count = len(enter_pasted(tournament, form.cleaned_data["names"]))
            messages.success(request, ngettext("%(count)d entered.", "%(count)d entered.", count) % {"count": count})
            return to_entrants(tournament)
    roll = list(roll_of(tournament).values())
    context: dict[str, Any] = {"form": form, "roll": roll, **door_counts(roll)}
    asked = list(tournament.sign_ups.filter(status=SignUp.Status.ASKED))
    context |= {"sign_ups": asked, "waiting": set(waiting_list(tournament)), "takes_sign_ups": is_open(tournament)}
    context["bots_form"] = BotsForm() if tournament.job_id or not roll else None
    context["alone"] = [one for one in asked if not one.partner] if tournament.entry == Tournament.Entry.PAIR else []
    if tournament.status == Tournament.Status.ENTRIES and len(roll) > 1:
        context |= {"misfit": misfit(tournament, len(roll)), **next_step(tournament)}
    return desk_page(request, tournament, "entrants", **context)


def enter_bots(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form = BotsForm(request.POST)
    if form.is_valid():
        with told(request, _("The bots are in. Once you start, they play the tournament out by themselves.")):
            rehearsals.enter_bots(tournament, **form.cleaned_data)
    else:
        messages.error(request, _("Choose at least one bot, and type how many entrants you want."))
    return to_entrants(tournament)


def seed_by_lot(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    with told(request, _("The seeds have been drawn by lot.")):
        entries.seed_by_lot(tournament)
    return to_entrants(tournament)


def seed_by_rating(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    with told(request, _("The entrants have been seeded by rating. Any without one come last.")):
        seeding.seed_by_rating(tournament)
    return to_entrants(tournament)


def tick(request: HttpRequest, tournament: Tournament, pk: int) -> HttpResponse:
    """At the door: here, and paid."""
    ticked = get_object_or_404(tournament.entrants, pk=pk)
    with told(request):
        if "paid" in request.POST:
            entries.mark_paid(ticked, paid=request.POST["paid"] == "yes")
        else:
            entries.check_in(ticked, present=request.POST.get("present") == "yes")
    return to_entrants(tournament, f"#entrant-{pk}")


def new_link(request: HttpRequest, tournament: Tournament, pk: int) -> HttpResponse:
    member = get_object_or_404(EntrantPlayer, tournament=tournament, pk=pk)
    with told(request, _("The old link no longer works. Give them the new one.")):
        replace_player_link(member)
    return redirect("admin:league_tournament_entrant", tournament.pk, member.entrant_id)


def entrant(request: HttpRequest, tournament: Tournament, pk: int) -> HttpResponse:
    shown = get_object_or_404(tournament.entrants, pk=pk)
    asked, leaving = request.POST.get("do", ""), _ways_to_leave(request, shown)
    details = EntrantForm(posted(request) if asked == "save" else None, initial=vars(shown))
    replace = ReplaceForm(posted(request) if asked == "replace" else None, entrant=shown)
    leave = LeavingForm(posted(request) if asked in leaving else None)
    if details.is_valid():
        with refusals_shown_on(details):
            entries.update_entrant(shown, **details.cleaned_data)
            return _done(request, tournament)
    if replace.is_valid():
        with refusals_shown_on(replace), transaction.atomic():
            joining = player_called(tournament.club, replace.cleaned_data["joining"], field="joining")
            if gone := replace.cleaned_data["leaving"]:
                line_ups.replace_player(shown, gone, joining)
            else:
                line_ups.add_player(shown, joining)
            return _done(request, tournament)
    if leave.is_valid():
        with refusals_shown_on(leave):
            if asked == "remove":
                entries.remove_entrant(shown)
                return _done(request, tournament)
            review = reviewed(request, tournament, lambda: leaving[asked](leave.cleaned_data["reason"]))
            return review or _done(request, tournament)
    return desk_page(
        request,
        tournament,
        "entrants",
        "entrant",
        entrant=shown,
        listed=roll_of(tournament, only=[pk])[pk],
        is_drawn=shown.slots.exclude(fixture__draw__published_at=None).exists(),
        links=[(member, link) for member in shown.members.all() for link in player_links([member.pk])],
        details_form=details,
        replace_form=replace,
        leave_form=leave,
    )


def _ways_to_leave(request: HttpRequest, shown: Entrant) -> dict[str, Callable[[str], None]]:
    by = organiser(request).as_actor()
    return {
        "remove": lambda reason: entries.remove_entrant(shown),
        "sit_out": lambda reason: absences.sit_out(shown, by=by, reason=reason),
        "withdraw": lambda reason: absences.withdraw(shown, by=by, reason=reason),
        "disqualify": lambda reason: absences.withdraw(shown, by=by, reason=reason, disqualify=True),
        "return": lambda reason: absences.come_back(shown),
        "reinstate": lambda reason: absences.reinstate(shown),
    }


def _done(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    messages.success(request, _("Done."))
    return to_entrants(tournament)


def to_entrants(tournament: Tournament, fragment: str = "") -> HttpResponse:
    response = redirect("admin:league_tournament_entrants", tournament.pk)
    response["Location"] += fragment
    return response
