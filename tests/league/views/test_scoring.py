import pytest
from django.test import Client

from matches.services.links import replace_link
from matches.services.sheets import enter_totals
from tests.night import DESK, link_to
from tests.pages import press, words

ADD = "Add the round"
PIPS = {"level": "pips", "out": "1", "pips_2": "11", "pips_3": "4", "pips_4": "6"}


def phone(match, side):
    return Client(enforce_csrf_checks=True).get(link_to(match, side))


@pytest.mark.parametrize(
    "typed",
    [
        {"winner": "1", "points": " ২১ "},
        {"winner": "1", "points": "21", "pips_2": "left over from another tab"},
        PIPS,
        {"level": "tiles", "left_2": "3|3, 1:1", "left_3": "2 - 2", "left_4": "54", "points": "21"},
    ],
)
def test_round_is_taken_at_any_level(match, typed):
    press(phone(match, 1), ADD, **typed)
    match.refresh_from_db()
    assert match.points == [21, 0]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({**PIPS, "points": "17"}, "This round scores 21, not 17: the partner's 4 pips count too."),
        ({"winner": "1", "points": "twenty"}, "Type a whole number"),
        ({"winner": "1", "points": "9" * 50}, "Type a whole number"),
        ({"points": "21"}, "Choose who won."),
        ({"level": "tiles", "left_2": "7-1"}, "There is no 7-1 tile"),
        ({"level": "tiles", "left_2": "6-1", "left_3": "16", "left_4": "2-2"}, "6-1"),
    ],
)
def test_bad_round_gets_its_reason_and_stays_in_the_form(match, typed, reason):
    page = press(phone(match, 1), ADD, **typed)
    assert (page.status_code, match.rounds.count()) == (400, 0)
    assert reason in words(page)
    assert all(f'value="{value}"' in page.text for value in typed.values())


def test_rare_round_asks_if_they_are_sure(match):
    page = press(phone(match, 1), ADD, winner="1", points="90")
    assert not match.rounds.exists()
    press(page, "Yes, that is right")
    assert match.rounds.get().points == 90


def test_opener_is_asked_for_until_the_sheet_knows_and_insisted_on_only_for_a_tie(match):
    tie = {"level": "pips", "out": "0", "pips_1": "10", "pips_2": "7", "pips_3": "4", "pips_4": "7"}
    page = press(phone(match, 1), ADD, **tie)
    assert "Say who opened this round" in words(page)
    page = press(page, ADD, opener="2")
    assert "Blocked, 14 to 14: the opener's pair wins." in words(page)
    assert "1b opens" in words(page)
    assert "Who opened" not in words(page)


def test_one_phone_twice_and_two_phones_give_one_round(match):
    ours, theirs = phone(match, 1), phone(match, 2)
    told = ["on the sheet already" in words(press(page, ADD, winner="1", points="21")) for page in (ours, ours, theirs)]
    assert told == [False, False, True]
    assert match.rounds.count() == 1


def test_other_report_from_a_stale_page_shows_the_sheet_and_can_be_sent_as_the_next(match):
    ours, theirs = phone(match, 1), phone(match, 2)
    press(ours, ADD, winner="1", points="21")
    page = press(theirs, ADD, winner="2", points="30")
    assert (page.status_code, "+21" in words(page)) == (409, True)
    press(page, ADD)
    assert [round_.points for round_ in match.rounds.all()] == [21, 30]


def test_result_stands_when_a_player_submits_after_the_desk_closed_the_match(match):
    stale = phone(match, 1)
    enter_totals(match.pk, [61, 104], by=DESK)
    page = press(stale, ADD, winner="1", points="50")
    assert page.status_code == 409
    assert all(text in words(page) for text in ("The match is over", "104", "The result is final"))


def test_last_round_is_undone_at_once(match):
    page = press(press(phone(match, 1), ADD, winner="1", points="21"), "Undo round 1")
    assert "+21" not in words(page)


def test_opponents_confirm_and_the_winners_link_leads_to_their_next_match(night):
    cup = night()
    match = cup.match(1, 4)
    page = press(press(phone(match, 1), ADD, winner="1", points="50"), ADD, winner="1", points="50")
    assert "Confirm the result" not in words(page)
    press(phone(match, 2), "Confirm the result")
    cup.beat(2, 3)
    assert link_to(cup.match(1, 2), 1) in phone(match, 1).text
    assert "/s/" not in phone(match, 2).text


def test_revoked_link_takes_no_round_and_no_older_link_leads_to_its_successor(night):
    cup = night()
    cup.play_open()
    stale = phone(cup.match(1, 2), 1)
    replace_link(cup.match(1, 2), 1)
    assert press(stale, ADD, winner="1", points="21").status_code == 410
    assert "/s/" not in phone(cup.match(1, 4), 1).text


def test_private_link_stays_out_of_caches_search_engines_and_referrers(match):
    headers = phone(match, 1).headers
    assert "no-store" in headers["Cache-Control"]
    assert (headers["X-Robots-Tag"], headers["Referrer-Policy"]) == ("noindex, nofollow", "same-origin")


def test_round_that_both_sides_send_counts_once_though_one_counted_the_pips(match):
    ours, theirs = (Client().get(link_to(match, side)) for side in (1, 2))
    press(ours, ADD, winner="1", points="21")
    page = press(theirs, ADD, **PIPS)
    assert "It counts once" in words(page)
    page = press(theirs, ADD, **PIPS | {"pips_4": "7"})
    assert "it isn't the same" in words(page)
    assert match.rounds.count() == 1
