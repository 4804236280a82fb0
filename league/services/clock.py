"""A draw's clock. At time, each table finishes the round in play, and the leader wins."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.errors import Conflict, Refused
from league.models import Draw, FixtureMatch
from matches.engine.rules import MAX_MINUTES

from .changing import changing, note_in
from .deadlines import pass_on_deadlines

BUTTONS = ("start", "pause", "add", "clear")


def start_clock(draw: Draw, minutes: int | None = None) -> None:
    """Start it for so many minutes, or for the rules' time limit. A paused clock just goes on."""
    with _setting(draw, gettext_noop("Started the clock of draw %(draw)d")):
        if draw.clock_allows is None:
            draw.clock_allows = 60 * _checked(draw.tournament.rules.minutes if minutes is None else minutes)
        draw.clock_since = draw.clock_since or timezone.now()


def pause_clock(draw: Draw) -> None:
    with _setting(draw, gettext_noop("Paused the clock of draw %(draw)d")):
        draw.clock_used, draw.clock_since = draw.time_used(), None


def add_time(draw: Draw, minutes: int | None) -> None:
    with _setting(draw, gettext_noop("Added %(minutes)d minutes to draw %(draw)d"), minutes=_checked(minutes)):
        if draw.clock_allows is None:
            raise Conflict("no_clock", _("The clock hasn't been started."))
        shown = draw.clock_in_play()
        overrun = max(-shown.seconds_left, 0) if shown else 0  # Five more minutes start from 0:00, however late it is.
        draw.clock_allows += round(overrun) + 60 * _checked(minutes)


def clear_clock(draw: Draw) -> None:
    """As if it had never been started, for the matches that are still being played."""
    with _setting(draw, gettext_noop("Cleared the clock of draw %(draw)d")):
        draw.clock_allows, draw.clock_used, draw.clock_since = None, 0, None


def work_clock(draw: Draw, button: str, minutes: int | None) -> None:
    """Press one of the BUTTONS."""
    match button:
        case "start":
            start_clock(draw, minutes)
        case "pause":
            pause_clock(draw)
        case "add":
            add_time(draw, minutes)
        case "clear":
            clear_clock(draw)


@contextmanager
def _setting(draw: Draw, sentence: str, **values: int) -> Iterator[None]:
    tournament = draw.tournament
    with changing(tournament, keep_draft=True):
        if not tournament.drawn.filter(pk=draw.pk).exclude(published_at=None).exists():
            raise Conflict("not_published", _("Publish the draw first."))
        draw.refresh_from_db()
        yield
        draw.save(update_fields=["clock_allows", "clock_used", "clock_since"])
        pass_on_deadlines(draw)
        if draw.clock_allows is None:
            FixtureMatch.objects.filter(fixture__draw=draw).update(late_start=None)
        note_in(tournament, sentence, draw=draw.number, **values)


def _checked(minutes: int | None) -> int:
    if minutes is None or not 1 <= minutes <= MAX_MINUTES:
        raise Refused("bad_minutes", _("Give the minutes, from 1 to %(most)d.") % {"most": MAX_MINUTES}, "minutes")
    return minutes
