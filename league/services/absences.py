"""Sitting out, leaving and coming back."""

from django.db.models import Max, Min
from django.utils.translation import gettext as _

from clubs.actors import Actor
from clubs.errors import Conflict, Refused
from clubs.text import clean_reason
from league.models import Absence, Entrant, Fixture, Tournament

from .changing import changing
from .latecomers import admit
from .settling import settle


def withdraw(entrant: Entrant, *, by: Actor, reason: str = "", disqualify: bool = False) -> None:
    """Results so far stand. Every fixture of theirs that isn't decided, now or later, is a forfeit."""
    with changing(entrant.tournament):
        gone = entrant.absences.filter(last_draw=None).first()
        if gone and (gone.kind == Absence.Kind.DISQUALIFIED or not disqualify):
            raise Conflict("gone_already", _("%(name)s has left already.") % {"name": entrant})
        absence = gone or Absence(entrant=entrant, first_draw=_next_to_play(entrant))
        absence.kind = Absence.Kind.DISQUALIFIED if disqualify else Absence.Kind.WITHDRAWN
        absence.reason = clean_reason(reason, required=disqualify)
        absence.signed(by).save()
        _settle_for(entrant)


def sit_out(entrant: Entrant, *, by: Actor, draw: int | None = None, reason: str = "") -> None:
    """Miss one draw: the next to be made, unless it is named."""
    tournament = entrant.tournament
    with changing(tournament):
        made = tournament.drawn.count()
        if draw is None:
            draw = made + 1 if tournament.is_drawn_in_turn else _next_to_play(entrant)
        if not _next_to_play(entrant) <= draw <= max(made, tournament.draws or 100):
            raise Refused("bad_draw", _("Choose a draw that %(name)s has yet to play.") % {"name": entrant}, "draw")
        absence = Absence(entrant=entrant, kind=Absence.Kind.SITTING_OUT, first_draw=draw, last_draw=draw)
        absence.reason = clean_reason(reason, required=False)
        absence.signed(by).save()
        _settle_for(entrant)


def come_back(entrant: Entrant) -> None:
    """Take part again from the draw that is being played. What was missed before that stays missed."""
    tournament = entrant.tournament
    with changing(tournament):
        now = _draw_in_play(tournament)
        absences = [
            absence for absence in entrant.absences.all() if absence.last_draw is None or absence.last_draw >= now
        ]
        if not absences:
            raise Conflict("not_away", _("%(name)s isn't away.") % {"name": entrant})
        for absence in absences:
            if absence.first_draw < now:
                absence.last_draw = now - 1
                absence.save(update_fields=["last_draw"])
            else:
                absence.delete()
        if tournament.status == Tournament.Status.RUNNING and not entrant.slots.exists():
            admit(tournament, [entrant])
        _settle_for(entrant)


def _next_to_play(entrant: Entrant) -> int:
    theirs = Fixture.objects.filter(slots__entrant=entrant)
    first_open = theirs.exclude(state=Fixture.State.DECIDED).aggregate(draw=Min("draw__number"))["draw"]
    return first_open or 1 + (theirs.aggregate(draw=Max("draw__number"))["draw"] or 0)


def _draw_in_play(tournament: Tournament) -> int:
    undecided = tournament.fixtures.exclude(state=Fixture.State.DECIDED)
    if first_open := undecided.aggregate(draw=Min("draw__number"))["draw"]:
        return first_open
    # A withdrawal may itself have ended the tournament, and must be possible to take back.
    return tournament.drawn.count() + (tournament.status != Tournament.Status.FINISHED)


def _settle_for(entrant: Entrant) -> None:
    settle(entrant.tournament, Fixture.objects.filter(slots__entrant=entrant))
