from celery import shared_task

from clubs.services import replays

from .broker import purge_consumed


@shared_task
def purge_consumed_messages() -> None:
    purge_consumed()


@shared_task
def drop_old_replays() -> None:
    replays.drop_old_replays()
