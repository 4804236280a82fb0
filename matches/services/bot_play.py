"""Bots at a stored sheet. They think outside any transaction, and report through the same service as people."""

import time
from contextlib import suppress
from random import Random

from clubs.actors import Actor, ActorKind
from clubs.errors import Conflict
from matches.bots import BOTS, play_round
from matches.engine import RoundReport
from matches.models import Match

from .sheets import report_round

THE_BOTS = Actor(ActorKind.BOT, "bots")
STEP_SECONDS = 2
"""After this long the bots hand their worker back, so that one long job doesn't keep another waiting."""


def think(match: Match, seed: str) -> RoundReport | None:
    """The next round, or None if the match isn't open. It follows from the seed, so a second worker only repeats it."""
    now = (
        Match.objects.filter(pk=match.pk, status=Match.Status.OPEN).prefetch_related("rounds", "seats__player").first()
    )
    if now is None:
        return None
    bots = [BOTS[seat.bot_name] for seat in now.seats.all()]
    return play_round(now.sheet(), bots, Random(f"{seed}/{now.sheet().next_number}/{len(now.rounds.all())}"))


def report_as_bots(match: Match, report: RoundReport) -> None:
    with suppress(Conflict):  # The desk closed the match while they thought.
        report_round(match.pk, report, by=THE_BOTS)


def play_on(match: Match, seed: str, until: float | None = None) -> bool:
    """Play for one step, or until this `time.monotonic()`. Says whether the match has ended."""
    until = until or time.monotonic() + STEP_SECONDS
    while report := think(match, seed):
        report_as_bots(match, report)
        if time.monotonic() > until:
            return not Match.objects.filter(pk=match.pk, status=Match.Status.OPEN).exists()
    return True
