"""Taking the next round from a form, for the players' page and the desk's alike."""

from django.contrib import messages
from django.http import HttpRequest, JsonResponse, QueryDict
from django.utils.translation import get_language, gettext

from clubs.actors import Actor
from clubs.errors import Conflict, Refused
from matches.engine import Refusal
from matches.forms.rounds import RoundForm
from matches.services.sheets import Unusual, report_round

from .sheet import SheetShown


def next_round_form(shown: SheetShown, data: QueryDict | None = None) -> RoundForm:
    """An empty form opens at the level that the table used last."""
    level = shown.rounds[-1].round.report.level if shown.rounds else None
    initial: dict[str, object] = {"number": shown.sheet.next_number, "version": shown.match.version}
    initial |= {"level": str(level)} if level in RoundForm.LEVELS else {}
    form = RoundForm(data, initial=initial, **shown.form_options())
    if shown.sheet.next_opener and not (data and data.get("opener")):
        form.knows_opener = True
    if data is None:
        setting = (shown.sheet.rules, shown.sheet.table, shown.seats, shown.side_names)
        form.blank_look = repr((get_language(), initial.get("level"), form.knows_opener, setting))
    return form


def take_round(request: HttpRequest, shown: SheetShown, by: Actor) -> RoundForm | None:
    """Report what was posted. If it isn't taken, the form comes back with the reason and with what was typed."""
    form = next_round_form(shown, request.POST)
    if not form.is_valid():
        return form
    said = form.cleaned_data
    try:
        sending = {name: said[name] for name in ("report_id", "version", "sure")}
        reported = report_round(shown.match.pk, form.report, by=by, age=said["age"] or 0, **sending)
    except Unusual as unusual:
        form.doubt = unusual.message
    except Refused as refused:
        if isinstance(refused, Conflict) and shown.sheet.has_the_score_of(form.report):
            _say_counted_once(request, said["number"])  # One side counted pips, say, and the other only points.
            return None
        refused.show_on(form)
        form.is_stale = isinstance(refused, Conflict)
        form.knows_opener &= refused.field != "opener"
    else:
        if reported.round.report_id != said["report_id"]:
            _say_counted_once(request, reported.round.number)
        return None
    return form


def _say_counted_once(request: HttpRequest, number: int) -> None:
    message = gettext("Round %(number)d was on the sheet already, just as you have it. It counts once.")
    messages.info(request, message % {"number": number})


def preview_round(request: HttpRequest, shown: SheetShown) -> JsonResponse:
    """What a half-filled form would come to, and why. Nothing is stored."""
    form = next_round_form(shown, request.GET)
    if not form.is_valid():
        return JsonResponse({"ok": False, "text": next(iter(form.errors.values()))[0]})
    try:
        checked = shown.sheet.check_next(form.report)
    except Refusal as refusal:
        return JsonResponse({"ok": False, "text": refusal.message(gettext)})
    return JsonResponse({"ok": True, "text": f"{shown.why(checked)} {shown.scored(checked.score)}".strip()})
