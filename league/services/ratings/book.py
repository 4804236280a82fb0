"""The frame around every write to a club's ratings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F

from clubs.models import Job, Player
from league.models import PlayedMatch, RatingBook, ReadTournament

BATCH = 1000
"""Matches that are stored in one transaction. It sets how long a result may have to wait for SQLite's write lock."""


class Overtaken(Exception):
    """Somebody else has written to the book since it was read, so what was worked out from it is dropped."""


def book_of(club_id: int) -> RatingBook:
    if book := RatingBook.objects.filter(club=club_id).first():
        return book
    asleep = {"task": "league.tasks.update_ratings", "queue": Job.Queue.BOTS, "status": Job.Status.DONE}
    try:
        with transaction.atomic():
            job = Job.objects.create(club_id=club_id, send_at=None, **asleep)
            return RatingBook.objects.create(club_id=club_id, job=job)
    except IntegrityError:
        return RatingBook.objects.get(club=club_id)


@contextmanager
def storing(book: RatingBook, **changes: Any) -> Iterator[None]:
    """A short transaction for what was worked out with no lock held."""
    with transaction.atomic():
        if not RatingBook.objects.filter(pk=book.pk, version=book.version).update(version=book.version + 1, **changes):
            raise Overtaken
        yield
    vars(book).update(changes, version=book.version + 1)


@transaction.atomic
def read_again(player: Player) -> None:
    """Call this in the transaction that gives a player's seats to another, before it does. No version shows that."""
    RatingBook.objects.filter(pk=book_of(player.club_id).pk).update(version=F("version") + 1, published=False)
    theirs = PlayedMatch.objects.filter(match__in=player.seats.values("match"))
    ReadTournament.objects.filter(tournament__in=theirs.values("tournament")).update(version=0)
    theirs.update(version=0)
