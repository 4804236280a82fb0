import os
import sys

import pytest
from playwright.sync_api import expect

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(bool(os.environ.get("DATABASE_URL")) or sys.platform != "linux", reason="fills SQLite's disk"),
]


@pytest.fixture
def cup(club):
    return club.start("knockout", ["Ana", "Luis", "Zoe", "Sam"])


def add(phone, points):
    phone.get_by_role("radio", name="Ana / Luis").check()
    phone.locator("[name=points]").fill(str(points))
    phone.get_by_role("button", name="Add the round").click()


def points(club, match):
    return [one["points"] for one in club.call(f"matches/{match['id']}/")["rounds"]]


def test_phone_keeps_its_round_and_sends_it_when_the_disk_has_room(server, visit, club, cup):
    [match] = club.matches(cup)
    phone, other = (visit(side["link"]) for side in match["sides"])
    with server.disk_full():
        with phone.expect_response(lambda response: response.status == 503):
            add(phone, 37)
        expect(phone.locator("#outbox")).to_contain_text("+37")
    expect(phone.locator("#outbox")).to_be_hidden()
    expect(other.get_by_text("Last: 37")).to_be_visible()
    assert points(club, match) == [37]


def test_phone_without_javascript_sends_its_round_again_with_one_tap(server, visit, club, cup):
    [match] = club.matches(cup)
    phone = visit(match["sides"][0]["link"], java_script_enabled=False)
    with server.disk_full():
        add(phone, 37)
        phone.get_by_role("button", name="Send it again").click()
        expect(phone.get_by_role("heading", name="Not saved")).to_be_visible()
    phone.get_by_role("button", name="Send it again").click()
    expect(phone.get_by_text("Last: 37")).to_be_visible()
    assert points(club, match) == [37]


def test_fast_entry_says_not_saved_and_keeps_the_line(server, at_desk, club, cup):
    desk = at_desk(f"/admin/league/tournament/{cup}/entry/")
    with server.disk_full():
        desk.keyboard.type("1\n104\n61\n")
        expect(desk.locator("#log .error")).to_contain_text("Not saved")
    desk.keyboard.press("Escape")
    desk.get_by_role("button", name="Save, and next table").click()
    expect(desk.locator("#log .success")).to_contain_text("104")
    assert [side["points"] for side in club.matches(cup, "finished")[0]["sides"]] == [104, 61]
