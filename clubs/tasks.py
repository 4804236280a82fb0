from celery import shared_task

from .services import jobs


@shared_task
def send_due_jobs() -> None:
    jobs.send_due_jobs()
