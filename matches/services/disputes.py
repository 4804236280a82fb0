"""Calling the desk about a round. Play may go on, but the result is held until the dispute is closed."""

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.actors import Actor
from clubs.errors import Conflict
from clubs.text import clean_reason
from matches.events import Disputed, announce
from matches.models import Dispute, Match

from .changes import change_match, note_on, work_out


def dispute_round(match_id: int, number: int, *, by: Actor, note: str) -> None:
    def dispute(match: Match) -> None:
        if match.status not in Match.IN_PLAY:
            raise Conflict("match_closed", _("This match is closed. Take it up with the desk."))
        if number not in (round_.number for round_ in match.live_rounds()):
            raise Conflict("no_such_round", _("That round is no longer on the sheet."), "number")
        if match.disputes.filter(number=number, side=by.side, closed_at=None).exists():
            return
        made = Dispute(match=match, number=number, side=by.side, reason=clean_reason(note)).signed(by)
        made.save()
        match.disputed = True
        work_out(match)
        note_on(match, gettext_noop("Disputed round %(number)d"), by=by, reason=made.reason, number=number)
        announce(Disputed(match, made))

    change_match(match_id, dispute)


def drop_disputes(match_id: int, *, by: Actor) -> None:
    """The desk lets the rounds stand, or a side withdraws its own disputes."""

    def drop(match: Match) -> None:
        if match.status in Match.IN_PLAY and close_disputes(match, **({} if by.is_desk else {"side": by.side})):
            work_out(match, confirmed_by=by.name if by.is_desk else "")
            note_on(match, gettext_noop("Closed the dispute, and the sheet stands"), by=by)

    change_match(match_id, drop)


def close_disputes(match: Match, **lookups: int | None) -> int:
    """For a change that is about to work the match out again. Gives how many it closed."""
    if not match.disputed:
        return 0
    closed = match.disputes.filter(closed_at=None, **lookups).update(closed_at=timezone.now())
    match.disputed = match.disputes.filter(closed_at=None).exists()
    return closed
