import pytest

from league.services.pasting import enter_pasted
from tests.pages import press, words
from tests.seasons import season_of


@pytest.fixture
def top(club):
    return season_of(club, 2)[1]


@pytest.fixture
def sheet(top, client):
    """The page of the night on which A1 is at home, as either captain opens it."""
    return lambda team: client.get(f"{top.captain(team)}nights/{top.fixture(1, 2).pk}/")


def matches(top):
    return [leg.match for leg in top.fixture(1, 2).legs.all()]


def ids(club, *names):
    return [club.players.get(name=name).pk for name in names]


def test_one_captain_reports_the_night_and_the_other_confirms_it(top, sheet, club, client):
    x, y, z = ids(club, "A2x", "A2y", "A2z")
    said = {"player_1": z, "player_1b": x, "ours_1": "১০৪", "theirs_1": "61", "ours_2": "30", "theirs_2": "100"}
    page = press(sheet(2), "Save", **said)
    assert [(match.points, match.status) for match in matches(top)] == [
        ([61, 104], "unconfirmed"),
        ([100, 30], "unconfirmed"),
    ]
    assert [seat.player_id for seat in matches(top)[0].seats.all()][1::2] == [z, x]
    assert "Confirm these results" not in page.text
    page.client.post(page.wsgi_request.path, said | {"do": "confirm"})
    assert matches(top)[0].status == "unconfirmed"

    assert "For you to confirm" in client.get(top.captain(1)).text
    assert "They say 61–104 " in words(sheet(1))
    assert "Against A2z / A2x" in words(sheet(1))
    press(sheet(1), "Save")
    assert matches(top)[0].status == "unconfirmed"
    press(sheet(1), "Confirm these results")
    assert [match.winner for match in matches(top)] == [2, 1]
    assert top.results(1)[0].verdict == "tied"
    assert y not in matches(top)[0].seats.values_list("player", flat=True)


def test_captain_who_disagrees_sends_another_score_back(top, sheet):
    press(sheet(1), "Save", ours_1="100", theirs_1="50", ours_2="100", theirs_2="60")
    stale = sheet(1)
    press(sheet(2), "Confirm these results", ours_2="100", theirs_2="60")
    assert [(match.points, match.status) for match in matches(top)] == [
        ([100, 50], "finished"),
        ([60, 100], "unconfirmed"),
    ]
    assert "just been reported as 60–100" in press(stale, "Save", theirs_2="70").text
    assert "Only the organiser" in press(stale, "Save", theirs_1="10").text
    press(sheet(1), "Confirm these results")
    assert [match.result for match in matches(top)] == [(100, 50), (60, 100)]


def test_impossible_score_is_refused_beside_its_match_and_nothing_is_kept(top, sheet):
    page = press(sheet(1), "Save", ours_1="100", theirs_1="50", ours_2="90", theirs_2="60")
    assert list(page.context["form"].errors) == ["ours_2"]
    assert 'value="90"' in page.text
    assert [match.points for match in matches(top)] == [None, None]


def test_only_eligible_players_can_be_named(top, sheet, club, api):
    x, y, z, rival = ids(club, "A1x", "A1y", "A1z", "A2x")
    assert "Only players on your roster" in press(sheet(1), "Save", player_1=x, player_1b=rival).text
    assert "2 different players" in press(sheet(1), "Save", player_1=x, player_1b=x).text
    assert "Name both players" in press(sheet(1), "Save", player_1=x).text
    press(sheet(1), "Save", player_1=x, player_1b=z)

    newcomer, team = api.post("players/", {"name": "Eva"})["id"], f"teams/{top[1].team_id}/"
    assert "plays for" not in str(api.patch(team, {"players": [x, y, newcomer]}))
    assert z not in matches(top)[0].seats.values_list("player", flat=True)
    assert "Only players on your roster" in press(sheet(1), "Save", player_1=x, player_1b=z).text
    assert "Saved" in press(sheet(1), "Save", player_1=x, player_1b=newcomer).text


def test_nobody_plays_for_two_teams_in_a_season(club, refused):
    _season, _top, lower = season_of(club, 2, 2, calendar=False)
    with refused("entered_already"):
        enter_pasted(lower.tournament, "Reserves: A1x, Eva")


def test_link_opens_only_its_own_teams_nights_and_changes_with_the_captain(club, client, api):
    _season, top = season_of(club, 3)
    link, (x, y), team = top.captain(1), ids(club, "A1x", "A1y"), f"teams/{top[1].team_id}/"
    assert client.get(f"{link}nights/{top.fixture(2, 3).pk}/").status_code == 404
    assert api.patch(team, {"captain": ids(club, "A2x")[0]}, 400)["errors"][0]["field"] == "captain"
    api.patch(team, {"captain": x})
    assert "no-store" in client.get(link)["Cache-Control"]
    api.patch(team, {"captain": y})
    assert client.get(link).status_code == 410
    assert api.get(f"entrants/{top.ids[0]}/private/")["captain_link"].endswith(top.captain(1))
