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
from league.forms.desk import EntrantForm, LeavingForm, PasteForm, ReplaceForm
from league.models import Entrant, Tournament
from league.services import absences, entries, line_ups
from league.services.pasting import enter_pasted, player_called
from league.services.roll import roll_of
from league.services.settings import misfit

from .desk import desk_page, next_step
from .review import reviewed


def entrants(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form = PasteForm(posted(request), tournament=tournament)
    if form.is_valid():
        with refusals_shown_on(form):
            count = len(enter_pasted(tournament, form.cleaned_data["names"]))
            messages.success(request, ngettext("%(count)d entered.", "%(count)d entered.", count) % {"count": count})
            return _to_list(tournament)
    roll = list(roll_of(tournament).values())
    context: dict[str, Any] = {"form": form, "roll": roll, "checked_in": sum(listed.checked_in for listed in roll)}
    if tournament.status == Tournament.Status.ENTRIES and len(roll) > 1:
        context |= {"misfit": misfit(tournament, len(roll)), **next_step(tournament)}
    return desk_page(request, tournament, "entrants", **context)


def seed_by_lot(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    with told(request, _("The seeds have been drawn by lot.")):
        entries.seed_by_lot(tournament)
    return _to_list(tournament)


def check_in(request: HttpRequest, tournament: Tournament, pk: int) -> HttpResponse:
    with told(request):
        entries.check_in(get_object_or_404(tournament.entrants, pk=pk), present=request.POST.get("present") == "yes")
    return _to_list(tournament, f"#entrant-{pk}")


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
    }


def _done(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    messages.success(request, _("Done."))
    return _to_list(tournament)


def _to_list(tournament: Tournament, fragment: str = "") -> HttpResponse:
    response = redirect("admin:league_tournament_entrants", tournament.pk)
    response["Location"] += fragment
    return response
