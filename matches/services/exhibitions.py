"""Scheduling exhibitions between bots, and playing them."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from random import Random

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.actors import Actor, ActorKind
from clubs.errors import Refused
from clubs.models import Job
from clubs.services.history import note
from clubs.text import clean_text
from matches.bots import BOTS, play_round
from matches.models import Exhibition, ExhibitionSchedule, MatchGroup

from . import seating
from .refusals import engine_refusals
from .sheets import report_round

BOTS_AT_THE_TABLE = Actor(ActorKind.BOT, "bots")


@transaction.atomic
def save_schedule(schedule: ExhibitionSchedule) -> ExhibitionSchedule:
    """Check a new or edited schedule, and work out when it next plays. A new one that is due plays at once."""
    schedule.name = clean_text(schedule.name)
    with engine_refusals():
        _check_bots(schedule.bots, schedule.table.players)
    if not 2000 <= schedule.starts_at.year < 3000:
        raise Refused("bad_date", _("Choose a date between the years 2000 and 2999."), "starts_at")
    stored = ExhibitionSchedule.objects.select_for_update().filter(pk=schedule.pk).first()
    last, upcoming = schedule.times_around(timezone.now())
    if stored is None or stored.starts_at != schedule.starts_at:
        schedule.next_at = last or upcoming
    elif (stored.repeat, stored.paused) != (schedule.repeat, schedule.paused):
        schedule.next_at = upcoming
    else:
        schedule.next_at = stored.next_at
    schedule.save()
    note(schedule.club_id, gettext_noop("Scheduled the exhibition %(name)s"), name=schedule.name)
    return schedule


def start_due_exhibitions() -> None:
    """Queue what is due. After a long stop, only the latest time that was missed is played."""
    now = timezone.now()
    for schedule in ExhibitionSchedule.objects.filter(next_at__lte=now, paused=False).select_related("club"):
        last, upcoming = schedule.times_around(now)
        with transaction.atomic():
            claimed = ExhibitionSchedule.objects.filter(pk=schedule.pk, next_at=schedule.next_at).update(
                next_at=upcoming
            )
            if claimed and last and not schedule.exhibitions.filter(due_at=last).exists():
                queue_exhibition(schedule, last)


@transaction.atomic
def queue_exhibition(schedule: ExhibitionSchedule, due_at: datetime) -> Exhibition:
    group = MatchGroup.objects.create(club_id=schedule.club_id)
    [match] = seating.create_matches(group, schedule.rules, [schedule.table])
    seating.seat_bots(match, schedule.bots)
    job = Job.objects.create(club_id=schedule.club_id, task="matches.tasks.play_exhibition", queue=Job.Queue.BOTS)
    return schedule.exhibitions.create(due_at=due_at, seed=secrets.randbits(63), match=match, job=job)


def play_exhibition(exhibition: Exhibition) -> None:
    """Play on from wherever the sheet stands. A round follows from the seed, so a second worker only repeats it."""
    match = exhibition.match
    bots = [BOTS[seat.bot] for seat in match.seats.all()]
    while not (sheet := match.sheet()).is_over:
        report = play_round(sheet, bots, Random(f"{exhibition.seed}/{sheet.next_number}"))
        report_round(match.pk, report, by=BOTS_AT_THE_TABLE)


def _check_bots(bots: Sequence[str], players: int) -> None:
    if len(bots) != players or not set(bots) <= BOTS.keys():
        message = _("Name a bot for each of the %(seats)d seats. The bots are %(bots)s.")
        raise Refused("bad_bots", message % {"seats": players, "bots": ", ".join(BOTS)}, "bots")
