"""Jobs that mostly wait for somebody else's server. Each gets a thread, so that the worker is free again at once."""

from collections.abc import Callable
from datetime import datetime
from threading import Thread

from django.db import connections
from django.utils import timezone

from clubs.models import Job

from .jobs import run_job

MAX_THREADS = 32
MAX_THREADS_A_CLUB = 4

_clubs: dict[Thread, int] = {}
"""Whom each thread works for. Only the worker's own thread touches it."""


def run_job_aside(job_id: int, work: Callable[[], datetime | None]) -> Thread | None:
    """A thread dies with its worker, and the job's lease then sends it again. With none free, the next sweep does."""
    job = Job.objects.filter(pk=job_id, status=Job.Status.PENDING)
    if (club_id := job.values_list("club", flat=True).first()) is None:
        return None
    for ended in [thread for thread in _clubs if not thread.is_alive()]:
        del _clubs[ended]
    if len(_clubs) >= MAX_THREADS or list(_clubs.values()).count(club_id) >= MAX_THREADS_A_CLUB:
        job.update(send_at=timezone.now())
        return None

    def run() -> None:
        try:
            run_job(job_id, work)
        finally:
            connections.close_all()

    thread = Thread(target=run, daemon=True)
    _clubs[thread] = club_id
    thread.start()
    return thread
