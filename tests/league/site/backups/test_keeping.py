import os
import shutil
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.db import connection
from django.utils import timezone

from league.site import tasks
from league.site.backups import draws, keeping
from league.site.backups.keeping import Occasion, keep_backup
from league.site.backups.reading import checked_backup
from tests.server import wait_for

on_a_laptop = pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite is backed up unasked.")


@pytest.fixture
def kept(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return lambda: sorted(keeping.folder().glob("*.tranca-backup"))


def earlier(occasion, *ages):
    keeping.folder().mkdir(exist_ok=True)
    paths = [keeping.folder() / f"{timezone.now() - age:%Y-%m-%d-%H%M%S.%fZ}-{occasion}.tranca-backup" for age in ages]
    for path in paths:
        path.touch()
    return paths


@on_a_laptop
def test_each_published_draw_is_backed_up_once_and_a_draft_is_not(night, kept):
    cup = night("swiss", 4, start=False)
    cup.draw(publish=False)
    assert draws.back_up_new_draws() is None
    cup.draw()
    assert kept() == []
    assert [draws.back_up_new_draws()] == kept()
    cup.play_open()
    assert draws.back_up_new_draws() is None
    cup.draw()
    with checked_backup(draws.back_up_new_draws()) as backup:
        assert str(backup.manifest) == "clubs: 1, tournaments: 1, matches: 4"


@pytest.mark.skipif(connection.vendor == "sqlite", reason="It is about PostgreSQL.")
def test_servers_draws_are_not_backed_up(match, kept):
    assert draws.back_up_new_draws() is None
    assert kept() == []


@on_a_laptop
@pytest.mark.django_db(transaction=True)
def test_full_disk_is_logged_and_the_backup_follows_when_there_is_room(night, kept, monkeypatch, caplog):
    with monkeypatch.context() as full:
        full.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=2**20))
        full.setattr(draws, "SECONDS_AFTER_FAILURE", 0)
        assert night("knockout", 2).status == "running"
        draws.back_up_new_draws_aside().join()
    assert "The latest draw has no backup yet" in caplog.text
    assert [path.name for path in keeping.folder().iterdir()] == [".lock"]
    tasks.back_up_new_draws()
    wait_for(lambda: not draws._busy.locked())
    assert len(kept()) == 1


def test_draws_keep_the_newest_twenty_and_the_last_of_fourteen_days(db, kept, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 1, 8, 22, tzinfo=UTC))
    tonight = earlier(Occasion.DRAW, *(timedelta(minutes=n) for n in range(1, 30)))
    last = earlier(Occasion.DRAW, *(timedelta(weeks=n) for n in range(1, 20)))
    earlier(Occasion.DRAW, *(timedelta(weeks=n, hours=1) for n in range(1, 20)))
    others = earlier(Occasion.MIGRATION, timedelta(days=999)) + earlier("the-final", timedelta(days=999))
    new = keep_backup(Occasion.DRAW)
    assert set(kept()) == {new, *tonight[:19], *last[:13], *others}


@pytest.mark.parametrize(("occasion", "left"), [(Occasion.MIGRATION, 25), (Occasion.RESTORE, 26)])
def test_migrations_are_kept_for_a_year_and_safety_copies_for_good(db, kept, occasion, left):
    old = earlier(occasion, *(timedelta(days=n) for n in [*range(340, 365), 366]))
    new = keep_backup(occasion)
    assert set(kept()) == {new, *old[:left]}


def test_what_a_killed_backup_left_is_cleared_by_the_next(db, kept):
    keeping.folder().mkdir()
    draft = keeping.folder() / ".tranca-abc.part"
    draft.touch()
    os.utime(draft, (0, 0))
    keep_backup(Occasion.DRAW)
    assert not draft.exists()
