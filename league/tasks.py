from celery import shared_task

from clubs.services.jobs import run_job

from .models import RatingBook, Tournament
from .services import ratings, rehearsals, uploads


@shared_task
def wake_rehearsals() -> None:
    rehearsals.wake_rehearsals()


@shared_task
def play_rehearsal(job_id: int) -> None:
    if tournament := Tournament.objects.filter(job=job_id).first():
        run_job(job_id, lambda: rehearsals.play_rehearsal(tournament))


@shared_task
def wake_ratings() -> None:
    ratings.wake_ratings()


@shared_task
def update_ratings(job_id: int) -> None:
    if club_id := RatingBook.objects.filter(job=job_id).values_list("club", flat=True).first():
        run_job(job_id, lambda: ratings.update_for_a_step(club_id))


@shared_task
def drop_old_uploads() -> None:
    uploads.drop_old_uploads()
