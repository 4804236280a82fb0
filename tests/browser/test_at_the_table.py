from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

US, THEM = "Ana / Luis", "Zoe / Sam"


@pytest.fixture
def match(club):
    return club.matches(club.start("knockout", ["Ana", "Luis", "Zoe", "Sam"]))[0]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def add(phone, winner, points):
    phone.get_by_role("radio", name=winner).check()
    phone.get_by_label("Points", exact=False).last.fill(str(points))
    button(phone, "Add the round").click()


def rounds(club, match):
    return [(one["winner"], one["points"]) for one in club.call(f"matches/{match['id']}/")["rounds"]]


def test_two_phones_score_one_match_and_the_other_side_confirms(visit, club, match):
    ours, theirs = (visit(side["link"]) for side in match["sides"])
    assert not ours.evaluate("isSecureContext")
    ours.get_by_role("radio", name=US).click()
    expect(ours.locator("[name=points]")).to_be_focused()
    ours.keyboard.type("60")
    button(ours, "Add the round").click()
    expect(theirs.get_by_text(f"Last: 60 to {US}")).to_be_visible()
    add(theirs, THEM, 12)
    button(ours, "Undo round 2").click()
    expect(ours.get_by_role("heading", name="Round 2")).to_be_visible()
    add(ours, US, 45)
    button(theirs, "Confirm the result").click()
    expect(ours.get_by_text("You won")).to_be_visible()
    assert rounds(club, match) == [(1, 60), (1, 45)]


def test_what_is_being_typed_survives_a_refresh(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    phone.locator("[name=points]").fill("3")
    club.call("announcements/", {"tournament": match["tournament"], "text": "Food at nine"})
    expect(phone.get_by_text("Food at nine")).to_be_visible()
    expect(phone.locator("[name=points]")).to_have_value("3")


def test_tapped_tiles_are_counted_and_cannot_be_taken_twice(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    phone.get_by_text("Tiles", exact=True).click()
    for name, tiles in {"2 Zoe": ["3-3", "1-1"], "3 Luis": ["2-2"], "4 Sam": ["5-4"]}.items():
        phone.get_by_role("button", name=name).click()
        for tile in tiles:
            phone.locator(f'[data-tile="{tile}"]').click()
    expect(phone.locator('[data-tile="3-3"]')).to_be_disabled()
    expect(phone.locator(".verdict")).to_have_text(f"Ana went out. 21 to {US}.")
    assert phone.locator('[data-tile="6-6"]').bounding_box()["width"] >= 44
    button(phone, "Add the round").click()
    expect(phone.get_by_text(f"Last: 21 to {US}")).to_be_visible()


def test_dispute_calls_the_desk_and_holds_the_result(visit, at_desk, club, match):
    ours, theirs = (visit(side["link"]) for side in match["sides"])
    desk = at_desk(f"/admin/league/tournament/{match['tournament']}/desk/", width=360)
    add(ours, US, 60)
    theirs.get_by_text("Dispute a round").click()
    theirs.get_by_label("What is wrong?").fill("We counted 50")
    button(theirs, "Call the desk").click()
    expect(ours.get_by_text("The desk has been called")).to_be_visible()
    add(ours, US, 55)
    expect(theirs.get_by_text("The result counts once the desk confirms it.")).to_be_visible()

    desk.locator(".fixture", has_text="Disputed").get_by_role("link").click()
    expect(desk.get_by_text("We counted 50")).to_be_visible()
    desk.get_by_role("link", name="Correct 1").click()
    desk.locator("[name=points]").fill("50")
    desk.get_by_label("Reason").first.fill("Recounted")
    button(desk, "Save the correction").click()
    expect(theirs.get_by_text("The result is final")).to_be_visible()
    assert rounds(club, match) == [(1, 50), (1, 55)]


def test_rounds_entered_with_no_connection_are_kept_and_sent_once(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    phone.context.set_offline(True)
    add(phone, US, 20)
    add(phone, THEM, 30)
    expect(phone.locator("#outbox")).to_contain_text(f"Round 2: {THEM} +30")
    assert rounds(club, match) == []
    phone.context.set_offline(False)
    expect(phone.get_by_text(f"Last: 30 to {THEM}")).to_be_visible()
    expect(phone.locator("#outbox")).to_be_hidden()
    assert rounds(club, match) == [(1, 20), (2, 30)]


def test_round_whose_answer_was_lost_is_sent_again_at_the_next_load_and_counts_once(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    phone.evaluate("() => { const real = fetch; fetch = (...all) => real(...all).then(() => Promise.reject()); }")
    add(phone, US, 20)
    expect(phone.get_by_text("Not sent yet")).to_be_visible()
    phone.reload()
    expect(phone.locator("#outbox")).to_be_hidden()
    assert (rounds(club, match), phone.evaluate("localStorage.length")) == ([(1, 20)], 0)


def test_queued_round_that_is_refused_comes_back_to_the_form_and_the_next_waits(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    phone.context.set_offline(True)
    add(phone, US, 200)
    add(phone, THEM, 30)
    phone.context.set_offline(False)
    expect(phone.locator(".errorlist")).to_be_visible()
    expect(phone.locator("[name=points]")).to_have_value("200")
    add(phone, US, 20)
    expect(phone.get_by_text(f"Last: 30 to {THEM}")).to_be_visible()
    assert rounds(club, match) == [(1, 20), (2, 30)]


def test_queued_rounds_wait_and_outlast_a_reload_when_the_other_phone_has_taken_a_number(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    phone.context.set_offline(True)
    add(phone, US, 20)
    add(phone, THEM, 30)
    club.call(f"matches/{match['id']}/rounds/", {"winner": 2, "points": 30})
    phone.context.set_offline(False)
    expect(phone.locator("#outbox")).to_contain_text("+20 (not taken")
    phone.reload()
    expect(phone.locator("[name=points]")).to_have_value("20")
    phone.wait_for_timeout(3500)  # Past the next retry.
    assert rounds(club, match) == [(2, 30)]
    phone.get_by_role("listitem").filter(has_text="+30 (waits").get_by_role("button").click()
    button(phone, "Add the round").click()
    expect(phone.get_by_text(f"Last: 20 to {US}")).to_be_visible()
    assert (rounds(club, match), phone.evaluate("localStorage.length")) == ([(2, 30), (1, 20)], 0)


def test_queued_round_is_sent_from_the_link_that_replaces_its_own(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    phone.context.set_offline(True)
    add(phone, US, 20)
    new = club.call(f"matches/{match['id']}/new_link/", {"side": 1})["sides"][0]["link"]
    phone.context.set_offline(False)
    expect(phone.get_by_text("This link no longer works")).to_be_visible()
    phone.goto(urlsplit(new).path)
    expect(phone.get_by_text(f"Last: 20 to {US}")).to_be_visible()


def test_round_that_came_too_late_stays_on_the_phone_and_blocks_no_reopened_match(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    phone.context.set_offline(True)
    add(phone, US, 20)
    club.call(f"matches/{match['id']}/totals/", {"points": [0, 100]})
    phone.context.set_offline(False)
    expect(phone.locator("#outbox")).to_contain_text(f"{US} +20 (not taken")
    club.call(f"matches/{match['id']}/totals/void/", {"reason": "wrong table"})
    add(phone, THEM, 30)
    expect(phone.get_by_text(f"Last: 30 to {THEM}")).to_be_visible()


def test_rare_round_is_asked_about(visit, club, match):
    phone = visit(match["sides"][0]["link"])
    add(phone, US, 90)
    button(phone, "Yes, that is right").click()
    expect(phone.get_by_text(f"Last: 90 to {US}")).to_be_visible()


def test_forms_work_with_no_javascript(visit, club, match):
    ours, theirs = (visit(side["link"], java_script_enabled=False) for side in match["sides"])
    ours.get_by_text("Tiles", exact=True).click()
    for name, tiles in {"Zoe": "33 11", "Luis": "2-2", "Sam": "5|4"}.items():
        ours.get_by_role("textbox", name=name).fill(tiles)
    button(ours, "Add the round").click()
    ours.get_by_text("Points", exact=True).first.click()
    add(ours, US, 80)
    theirs.reload()
    button(theirs, "Confirm the result").click()
    assert club.call(f"matches/{match['id']}/")["status"] == "finished"
