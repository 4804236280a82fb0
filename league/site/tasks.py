from celery import shared_task

from .broker import purge_consumed


@shared_task
def purge_consumed_messages() -> None:
    purge_consumed()
