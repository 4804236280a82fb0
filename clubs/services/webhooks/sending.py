"""Sending what is due. Each webhook has one job, so a dead receiver's backlog never fills the broker."""

import socket
import ssl
import time
from datetime import timedelta
from http.client import HTTPException

import standardwebhooks
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubs.errors import Refused
from clubs.models import Delivery, Job, Webhook
from clubs.services.history import note

from . import transport

BACK_OFF = [
    *(timedelta(seconds=seconds) for seconds in (5, 30)),
    *(timedelta(minutes=minutes) for minutes in (2, 10, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 24, 24)),
]
STEP_SECONDS = 10
GONE = 410


def wake_webhooks() -> None:
    due = Delivery.objects.filter(next_attempt_at__lte=timezone.now(), webhook__active=True)
    asleep = Job.objects.filter(pk__in=due.values("webhook__job"), send_at=None)
    if asleep.exists():  # Even an update of nothing would queue for SQLite's write lock.
        asleep.update(status=Job.Status.PENDING, send_at=timezone.now(), attempts=0)


def send_due(job_id: int) -> None:
    """One step of a webhook's job, oldest first. The next sweep wakes it for whatever is left."""
    until = time.monotonic() + STEP_SECONDS
    own = Delivery.objects.filter(webhook__job=job_id, webhook__active=True).select_related("webhook")
    while time.monotonic() < until:
        delivery = own.filter(next_attempt_at__lte=timezone.now()).order_by("next_attempt_at", "pk").first()
        if delivery is None:
            return
        _attempt(delivery)


def _attempt(delivery: Delivery) -> None:
    row, attempts, now = Delivery.objects.filter(pk=delivery.pk), delivery.attempts + 1, timezone.now()
    # Claimed until the lease ends, which is when it goes again if this worker dies.
    lease = now + timedelta(seconds=settings.JOB_LEASE_SECONDS)
    if not row.filter(attempts=delivery.attempts).update(attempts=attempts, next_attempt_at=lease):
        return
    status, text, error = None, "", ""
    try:
        answer = transport.post(delivery.webhook.url, delivery.body.encode(), _headers(delivery))
        status, text = answer.status, answer.text
    except (Refused, OSError, HTTPException) as failure:
        error = _explained(failure)
    ending, again_at = Delivery.Status.FAILED, None
    if status and 200 <= status < 300:
        ending = Delivery.Status.DELIVERED
    elif status != GONE and attempts <= len(BACK_OFF):
        ending, again_at = Delivery.Status.PENDING, timezone.now() + BACK_OFF[attempts - 1]
    row.filter(attempts=attempts).update(
        status=ending, next_attempt_at=again_at, attempted_at=now, answer_status=status, answer=text, error=error
    )
    if status == GONE:
        _switch_off(delivery.webhook)


def _headers(delivery: Delivery) -> dict[str, str]:
    now = timezone.now()
    signers = map(standardwebhooks.Webhook, delivery.webhook.signing_secrets())
    return {
        "Content-Type": "application/json",
        "User-Agent": "Tranca",
        "Connection": "close",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signer.sign(delivery.message_id, now, delivery.body) for signer in signers),
    }


def _explained(failure: Exception) -> str:
    match failure:
        case Refused():
            return failure.message
        case TimeoutError():
            return _("No answer came within %(seconds)d seconds.") % {"seconds": transport.ATTEMPT_SECONDS}
        case socket.gaierror():
            return _("The host's name couldn't be found.")
        case ssl.SSLCertVerificationError():
            return _("The receiver's certificate was refused: %(reason)s") % {"reason": failure.verify_message}
        case OSError():
            return _("The connection failed: %(reason)s") % {"reason": failure.strerror or failure}
    return _("The answer wasn't HTTP.")


@transaction.atomic
def _switch_off(webhook: Webhook) -> None:
    if Webhook.objects.filter(pk=webhook.pk, url=webhook.url, active=True).update(active=False):
        sentence = gettext_noop("Switched off the webhook to %(host)s, which answered 410 Gone")
        note(webhook.club_id, sentence, host=str(webhook))
