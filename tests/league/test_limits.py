"""The limits that SECURITY.md states."""

import json

import pytest

from league.services.settings import MAX_ENTRANTS
from tests.pages import press


@pytest.mark.parametrize(
    ("path", "body", "status", "code"),
    [
        ("players/", b" " * 2_700_000, 413, "too_large"),
        ("players/", b"[" * 100_000, 400, "parse_error"),
        ("players/", json.dumps([{}] * 5001).encode(), 400, "too_many"),
        ("players/", {"name": "x" * 101}, 400, "too_long"),
        ("pairs/", {"players": [1] * 200_000}, 400, "too_many"),
        ("teams/", {"name": "A", "players": [1] * 200_000}, 400, "too_many"),
        ("rounds/check/", {"moves": ["6-6"] * 200_000}, 400, "too_many"),
        ("tournaments/", {"name": "A", "format": "swiss", "extra": json.loads("[" * 40 + "]" * 40)}, 400, "too_deep"),
    ],
    ids=["size", "unparsable depth", "list", "name", "pair", "roster", "moves", "depth"],
)
def test_request_beyond_a_limit_is_refused_before_any_work(
    api, django_assert_max_num_queries, path, body, status, code
):
    with django_assert_max_num_queries(2):
        assert api.post(path, body, status)["errors"][0]["code"] == code


def test_list_of_ids_is_measured_before_any_is_looked_up(api, django_assert_max_num_queries):
    with django_assert_max_num_queries(2):
        assert api.post("teams/", {"name": "A", "players": [1] * 4000}, 400)["errors"][0]["code"] == "max_length"


def test_too_many_entrants_are_refused(night, desk, club):
    page = desk.get(f"/admin/league/tournament/{night('swiss', 0, start=False).tournament.pk}/entrants/")
    pasted = "\n".join(f"a{n} / b{n}" for n in range(MAX_ENTRANTS + 1))
    assert "Paste from 1 to 4096 lines" in press(page, "Enter them", names=pasted).text
    assert not club.players.exists()
