import re

import pytest
from django.db import transaction

from tests.routes import furnish, routes

WRITES = ("POST", "PUT", "PATCH", "DELETE")
FIELDS = [
    *("name", "format", "players", "pairs", "rules", "target", "draws", "measures"),
    *("scoring", "pair", "player", "team", "seed", "points", "number", "winner"),
    *("pips", "left", "reason", "version", "report_id", "side", "absent", "entrants"),
    *("tables", "draw", "joining", "leaving", "bots", "starts_at", "home_club", "best_of"),
    *("confirmation", "email", "do", "minutes", "kind", "entrant", "text", "tournament"),
    *("partner", "fixed_table", "cap"),
]
NONSENSE = [None, True, -1, 10**30, 1.5, "", "a\0b", "\ud800", [], [None], [10**30, 1], [[]], {}, {"a": {}}]
PLAUSIBLE = {
    "name": "A",
    "format": "swiss",
    "bots": ["random"] * 4,
    "reason": "why",
    "side": 1,
    "do": "start",
    "kind": "points",
    "absent": [],
}


def tried(api, method, address, body=None):
    with transaction.atomic():
        response = api.send(method, address.removeprefix("/api/v1/"), body)
        transaction.set_rollback(True)
    return response


@pytest.mark.parametrize("public", [True, False])
def test_another_club_and_a_stranger_can_write_nothing_and_read_only_what_is_public(
    club, other_api, public_api, public
):
    for address, names_an_object in routes("api/v1/", furnish(club, public=public)):
        for method in WRITES if names_an_object else ():
            assert tried(other_api, method, address).status_code in (404, 405), (method, address)
            assert tried(public_api, method, address).status_code == 401, (method, address)
        for stranger in (other_api, public_api):
            response = tried(stranger, "GET", address)
            assert not re.search(r"/[stp]/[\w-]{24}", response.text), address
            if not public:
                assert "Hidden Cup" not in response.text, address
                assert response.status_code in (401, 404, 405) or not names_an_object, address


def test_another_clubs_ids_are_unknown_inside_a_body(club, other_club, other_api, night):
    ours, theirs = furnish(club, public=True), furnish(other_club, public=True)
    for address, body in {
        "pairs/": {"players": [theirs["player"], ours["player"]]},
        "teams/": {"name": "A", "players": [ours["player"]]},
        f"tournaments/{theirs['tournament']}/entrants/": {"pair": ours["pair"]},
        f"entrants/{theirs['entrants']}/replace/": {"leaving": theirs["player"], "joining": ours["player"]},
        f"matches/{theirs['match']}/penalties/": {"entrant": ours["entrants"], "kind": "warning", "reason": "talk"},
        f"sign_ups/{theirs['sign_ups']}/approve/": {"partner": ours["sign_ups"]},
        "merges/": {"keep": theirs["player"], "duplicate": ours["player"]},
        f"imports/?kind=entrants&tournament={ours['tournament']}": {},
        "announcements/": {"tournament": ours["tournament"], "text": "Go home"},
        f"draws/{theirs['draws']}/swap/": {"entrants": [theirs["entrants"], ours["entrants"]]},
        f"fixtures/{theirs['fixtures']}/forfeit/": {"absent": [ours["entrants"]]},
    }.items():
        other_api.post(address, body, status=400)


def writable(api, club):
    for address, _names_an_object in routes("api/v1/", furnish(club, public=True)):
        allowed = api.send("OPTIONS", address.removeprefix("/api/v1/")).headers.get("Allow", "")
        yield from ((method, address) for method in WRITES[:3] if method in allowed)


def test_malformed_body_gets_a_4xx_in_the_usual_shape(api, club):
    for method, address in writable(api, club):
        for body in (b"{", b"\xff", b"[" * 100_000, b"9" * 5000, b'{"points": NaN}', b"null", b'"text"', b"[1]"):
            response = tried(api, method, address, body)
            assert response.status_code < 300 or response.json()["errors"][0]["code"], (address, body)
            assert response.status_code < 500


@pytest.mark.parametrize("value", NONSENSE, ids=ascii)
def test_nonsense_in_any_field_is_never_a_server_error(api, club, value):
    for method, address in writable(api, club):
        assert tried(api, method, address, dict.fromkeys(FIELDS, value)).status_code < 500
        assert tried(api, method, address, {**dict.fromkeys(FIELDS, value), **PLAUSIBLE}).status_code < 500


@pytest.mark.slow
@pytest.mark.parametrize("field", FIELDS)
def test_nonsense_in_one_field_is_never_a_server_error(api, club, field):
    for method, address in writable(api, club):
        for value in NONSENSE:
            assert tried(api, method, address, {**PLAUSIBLE, field: value}).status_code < 500


@pytest.mark.parametrize(
    "address", ["matches/0/", f"matches/{10**30}/", "matches/x/", "players/?page_size=x", "players/?after=%00"]
)
def test_unknown_id_or_bad_query_is_a_4xx(api, address):
    response = api.send("GET", address)
    assert response.status_code in (400, 404)
    assert response.json()["errors"][0]["message"]
