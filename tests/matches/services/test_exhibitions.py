from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from clubs.models import Job
from matches.models import Exhibition, ExhibitionSchedule
from matches.services import exhibitions
from matches.tasks import play_exhibition


@pytest.fixture
def schedule(club):
    def make(**settings):
        usual = {"club": club, "name": "Bots", "bots": ["heaviest", "random"] * 2, "starts_at": timezone.now()}
        return exhibitions.save_schedule(ExhibitionSchedule(**usual | settings))

    return make


def test_due_exhibition_is_played_once_with_its_moves(schedule, client):
    schedule()
    for _ in range(2):
        exhibitions.start_due_exhibitions()
        play_exhibition(Exhibition.objects.get().job_id)
    played = Exhibition.objects.get()
    assert (played.status, played.job.status, played.job.attempts) == ("finished", "done", 1)
    assert all(round_.evidence["moves"] and round_.author_kind == "bot" for round_ in played.match.rounds.all())
    assert 'data-status="finished"' in client.get("/exhibitions/").text
    assert "<svg" in client.get(played.get_absolute_url()).text


def test_future_or_paused_exhibition_waits(schedule):
    schedule(starts_at=timezone.now() + timedelta(hours=1))
    schedule(paused=True)
    exhibitions.start_due_exhibitions()
    assert not Exhibition.objects.exists()


def test_only_the_latest_missed_time_is_played(schedule):
    daily = schedule(starts_at=timezone.now() - timedelta(days=7, hours=1), repeat="daily")
    ExhibitionSchedule.objects.update(next_at=daily.starts_at)
    exhibitions.start_due_exhibitions()
    daily.refresh_from_db()
    assert Exhibition.objects.get().due_at == daily.starts_at + timedelta(days=7)
    assert daily.next_at == daily.starts_at + timedelta(days=8)


def test_weekly_time_keeps_to_the_clubs_clock_when_summer_comes(club):
    club.time_zone = "Europe/Madrid"
    weekly = ExhibitionSchedule(club=club, starts_at=datetime(2027, 3, 26, 18, tzinfo=UTC), repeat="weekly")
    assert weekly.times_around(datetime(2027, 3, 30, tzinfo=UTC))[1] == datetime(2027, 4, 2, 17, tzinfo=UTC)


def test_private_exhibition_appears_nowhere(schedule, client, desk, public_api):
    played = exhibitions.queue_exhibition(schedule(name="Secret", public=False), timezone.now())
    assert "Secret" not in client.get("/exhibitions/").text
    assert public_api.get("exhibitions/")["results"] == []
    for address in (played.get_absolute_url(), f"/matches/{played.match_id}/"):
        assert (client.get(address).status_code, desk.get(address, follow=True).status_code) == (404, 200)


def test_every_seat_needs_a_known_bot(schedule, refused):
    with refused("bad_bots"):
        schedule(bots=["random"])


def test_organiser_schedules_one_by_the_clubs_clock(desk, club):
    club.time_zone = "Asia/Dhaka"
    club.save()
    bots = {f"bot_{seat}": "random" for seat in range(1, 5)}
    form = {"club": club.pk, "name": "Fridays", "when": "2999-01-04T19:00", "repeat": "weekly", "table": "3"}
    assert desk.post("/admin/matches/exhibitionschedule/add/", {**form, **bots, "rules": "latin"}).status_code == 302
    made = ExhibitionSchedule.objects.get()
    assert (made.next_at, made.bots, made.rules.preset) == (
        datetime(2999, 1, 4, 13, tzinfo=UTC),
        ["random"] * 3,
        "latin",
    )


def test_failure_shows_in_the_admin_and_can_be_retried(schedule, desk, monkeypatch):
    played = exhibitions.queue_exhibition(made := schedule(), timezone.now())
    with monkeypatch.context() as broken:
        broken.setitem(exhibitions.BOTS, "random", lambda view, random: 1 / 0)
        play_exhibition(played.job_id)
    assert "ZeroDivisionError" in desk.get(f"/admin/matches/exhibitionschedule/{made.pk}/change/").text
    desk.post(f"/admin/matches/exhibitionschedule/{made.pk}/retry/{played.pk}/")
    play_exhibition(played.job_id)
    assert Job.objects.get().status == "done"


def test_script_schedules_one_but_cannot_write_on_its_sheet(api):
    made = api.post("exhibition_schedules/", {"name": "Duel", "bots": ["random", "heaviest"], "players": 2})
    played = api.post(f"exhibition_schedules/{made['id']}/play/")
    assert api.get("exhibitions/")["results"] == [played]
    match = Exhibition.objects.get().match_id
    assert api.get(f"matches/{match}/")["draw"] is None
    api.post(f"matches/{match}/totals/", {"points": [100, 0]}, status=404)
