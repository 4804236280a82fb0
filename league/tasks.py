from celery import shared_task

from clubs.services.jobs import run_job

from .models import Tournament
from .services import rehearsals, uploads


@shared_task
def wake_rehearsals() -> None:
    rehearsals.wake_rehearsals()


@shared_task
def play_rehearsal(job_id: int) -> None:
    if tournament := Tournament.objects.filter(job=job_id).first():
        run_job(job_id, lambda: rehearsals.play_rehearsal(tournament))


@shared_task
def drop_old_uploads() -> None:
    uploads.drop_old_uploads()
