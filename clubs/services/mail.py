"""Mail to players: once each, with a way out. Without TRANCA_EMAIL_URL nothing is queued."""

import smtplib
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import parseaddr
from random import random

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.actors import Actor, ActorKind
from clubs.languages import locale_of
from clubs.models import Club, Job, Link, Mail, Player, Unsubscribed

from .history import note

STEP_SECONDS = 15
TRIED_FOR = timedelta(hours=12)
RETRY_AFTER = timedelta(minutes=5)


@dataclass(frozen=True)
class Letter:
    player: Player
    key: str
    """A player gets one mail for each key, ever."""
    write: Callable[[], tuple[str, str]]
    """Its subject and its text. This is called in the club's language, and only if it is to be sent."""


@transaction.atomic
def post(club: Club, letters: Iterable[Letter]) -> int:
    """Queue those that haven't been before, for players who have an address and want mail. Gives how many."""
    wanted = {(one.key, one.player.pk): one for one in letters if one.player.email and settings.MAIL_IS_SET_UP}
    known = set(Mail.objects.filter(key__in={key for key, _pk in wanted}).values_list("key", "player"))
    unwilling = set(Unsubscribed.objects.filter(player__club=club).values_list("player", flat=True))
    new = [letter for pair, letter in wanted.items() if pair not in known and letter.player.pk not in unwilling]
    if not new:
        return 0
    job, mails = Job.objects.create(club=club, task="clubs.tasks.send_mail", queue=Job.Queue.GENERAL), []
    with translation.override(locale_of(club.language)):
        for letter in new:
            subject, text = letter.write()
            way_out = _("%(club)s sent you this. To get no more mail: %(address)s")
            footer = way_out % {"club": club.name, "address": _way_out(letter.player)}
            mails.append(
                Mail(player=letter.player, key=letter.key, job=job, subject=subject, body=f"{text}\n\n-- \n{footer}\n")
            )
    Mail.objects.bulk_create(mails, ignore_conflicts=True)  # Another worker's sweep may have got there first.
    return len(mails)


def send_mail(job_id: int) -> datetime | None:
    """Send for one step, and give the time for the next."""
    waiting, until = Mail.objects.filter(job=job_id, ended_at=None), time.monotonic() + STEP_SECONDS
    try:
        with get_connection() as connection:
            # Those that have been put off go last, and take turns, so that a slow refusal never blocks the rest.
            mails, has_ended_one = list(waiting.select_related("player").order_by("pk")), False
            for mail in sorted(mails, key=lambda one: random() if one.error else -1):
                if time.monotonic() > until:
                    return timezone.now() + RETRY_AFTER * bool(mail.error and not has_ended_one)
                has_ended_one |= _send(mail, connection)
    except OSError as error:  # Which is what smtplib's errors are, too.
        waiting.update(error=str(error))
        waiting.filter(created_at__lt=timezone.now() - TRIED_FOR).update(ended_at=timezone.now(), subject="", body="")
    return timezone.now() + RETRY_AFTER if waiting.exists() else None


def _send(mail: Mail, connection: BaseEmailBackend) -> bool:
    """False if it is to be tried again."""
    player, error = mail.player, ""
    # The same at every attempt, so that a mailbox can drop the twin if the worker dies between sending and noting it.
    name, domain = (
        salted_hmac("mail", f"{mail.pk}").hexdigest(),
        parseaddr(settings.DEFAULT_FROM_EMAIL)[1].split("@")[-1],
    )
    headers = {
        "Message-ID": f"<{name}@{domain}>",
        "List-Unsubscribe": f"<{_way_out(player)}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    try:
        if player.email and not Unsubscribed.objects.filter(player=player).exists():
            EmailMessage(mail.subject, mail.body, to=[player.email], headers=headers, connection=connection).send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError) as refusal:
        # One address that is refused mustn't hold up the others.
        error = str(refusal)
        if _is_temporary(refusal) and timezone.now() < mail.created_at + TRIED_FOR:
            Mail.objects.filter(pk=mail.pk).update(error=error)
            return False
    Mail.objects.filter(pk=mail.pk).update(ended_at=timezone.now(), subject="", body="", error=error)
    return True


def _is_temporary(refusal: Exception) -> bool:
    codes = [code for code, _text in getattr(refusal, "recipients", {}).values()] or [
        getattr(refusal, "smtp_code", 500)
    ]
    return max(codes) < 500


def _way_out(player: Player) -> str:
    link, _is_new = Link.objects.get_or_create(
        club_id=player.club_id, scope=Link.Scope.MAIL, subject_id=player.pk, revoked_at=None
    )
    return settings.SITE_URL + link.get_absolute_url()


@transaction.atomic
def set_subscribed(player: Player, *, subscribed: bool) -> None:
    if subscribed:
        Unsubscribed.objects.filter(player=player).delete()
    else:
        Unsubscribed.objects.get_or_create(player=player)
    sentence = gettext_noop("Asked for mail again") if subscribed else gettext_noop("Asked for no more mail")
    note(player.club_id, sentence, by=Actor(ActorKind.SIDE, player.name))
