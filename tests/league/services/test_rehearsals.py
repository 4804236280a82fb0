import pytest

from clubs.models import Job, Player
from league.models import Tournament
from league.services.rehearsals import enter_bots, wake_rehearsals
from league.tasks import play_rehearsal
from matches.engine import Rules
from tests.pages import press, words

SHORT = {"rule_lines": Rules(target=20).as_json(), "entrants": 0, "start": False}


def work(monkeypatch):
    monkeypatch.setattr("clubs.services.jobs.send_due_jobs", lambda: None)
    wake_rehearsals()
    while job := Job.objects.filter(status="pending").first():
        play_rehearsal(job.pk)


@pytest.mark.parametrize(
    ("format", "settings"),
    [*((format, {}) for format in Tournament.Format.values), ("knockout", {"teams": True, "team_matches": 2})],
)
def test_bots_play_any_format_out(night, monkeypatch, format, settings):
    cup = night(format, **SHORT, **settings)
    enter_bots(cup.tournament, 5, ["random", "heaviest"])
    cup.draw()
    work(monkeypatch)
    assert (cup.status, Job.objects.get().status) == ("finished", "done")
    assert all("moves" in round_.evidence for match in cup.matches() for round_ in match.rounds.all())


def test_organiser_rehearses_from_the_admin_and_the_bots_stay_off_the_clubs_lists(night, desk, api, monkeypatch):
    cup = night("swiss", **SHORT)
    base = f"/admin/league/tournament/{cup.tournament.pk}"
    page = press(desk.get(f"{base}/entrants/"), "Enter the bots", count="4", bots=["random"])
    press(page, "Start the tournament")
    work(monkeypatch)
    assert "Winner Random" in words(desk.get(f"{base}/desk/"))
    assert api.get("players/")["results"] == []
    press(desk.get(f"{base}/remove/"), "Delete the tournament")
    assert not Tournament.objects.exists()
    assert not Player.objects.exists()


def test_bots_and_people_never_share_a_tournament(night, refused):
    with refused("bots_apart"):
        enter_bots(night(start=False).tournament, 2, ["random"])
    cup = night(**SHORT)
    enter_bots(cup.tournament, 2, ["random"])
    with refused("bots_apart"):
        cup.enter()
