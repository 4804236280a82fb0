import pytest

from clubs.errors import Refused
from league.models import SignUp
from league.services import sign_ups
from league.services.absences import withdraw
from league.services.pasting import enter_pasted
from tests.night import DESK, at_once
from tests.pages import press, words


@pytest.fixture
def cup(night):
    return night(entrants=1, start=False, sign_up=True, cap=2)


def ask(cup, client, **typed):
    return press(client.get(f"{cup.tournament.get_absolute_url()}sign-up/"), "Ask for a place", **typed)


def entrants_page(cup, desk):
    return desk.get(f"/admin/league/tournament/{cup.tournament.pk}/entrants/")


def test_pair_signs_up_is_approved_and_gets_its_links(cup, client, desk):
    page = ask(cup, client, name="Ana", partner="Luis", contact="555 0100")
    assert "Waiting for approval" in words(page)
    assert not any(text in words(client.get(cup.tournament.get_absolute_url())) for text in ("Ana", "555"))
    assert "2 entrants" in words(press(entrants_page(cup, desk), "Approve"))
    assert "Luis's page for the night" in words(client.get(page.wsgi_request.path))


def test_beyond_the_cap_is_a_waiting_list_that_moves_up(cup, client):
    first, second = ask(cup, client, name="Ana", partner="Luis"), ask(cup, client, name="Eva", partner="Tom")
    assert "Number 1 on the waiting list" in words(second)
    press(first, "Cancel my sign-up")
    assert "Waiting for approval" in words(client.get(second.wsgi_request.path))


def test_withdrawal_frees_a_place(cup):
    for name in "AB":
        sign_ups.sign_up(cup.tournament, name=f"{name} one", partner=f"{name} two")
    withdraw(cup[1], by=DESK)
    assert sign_ups.waiting_list(cup.tournament) == []


def test_two_who_signed_up_alone_share_one_place_and_are_made_a_pair(cup, client, desk):
    assert all("waiting list" not in words(ask(cup, client, name=name)) for name in ("Ana", "Luis"))
    page = press(entrants_page(cup, desk), "Approve")
    assert "Choose a partner who also signed up alone" in words(page)
    assert "Ana / Luis" in words(press(page, "Approve", partner=SignUp.objects.last().pk))


def test_name_on_the_list_is_refused_and_stays_typed(cup, client):
    page = ask(cup, client, name="Ana", partner="1A")
    assert (page.status_code, 'value="Ana"' in page.text, "1A is on the list already" in words(page)) == (
        400,
        True,
        True,
    )


def test_sign_up_closes_when_play_starts(night, refused):
    with refused("sign_up_closed"):
        sign_ups.sign_up(night(sign_up=True).tournament, name="Ana")


@pytest.mark.django_db(transaction=True)
def test_player_signs_up_while_the_desk_enters_them_with_another_partner(cup):
    def by_phone():
        sign_ups.sign_up(cup.tournament, name="Ana", partner="Luis")
        sign_ups.approve([SignUp.objects.get()])

    answers = at_once(by_phone, lambda: enter_pasted(cup[1].tournament, "Ana / Rosa"))
    assert (sum(isinstance(answer, Refused) for answer in answers), cup.tournament.entrants.count()) == (1, 2)


@pytest.mark.django_db(transaction=True)
def test_last_place_goes_to_one_of_two_who_ask_at_once(cup):
    at_once(*(lambda n=n: sign_ups.sign_up(cup[1].tournament, name=f"A{n}", partner=f"B{n}") for n in (1, 2)))
    assert sign_ups.waiting_list(cup.tournament) == [SignUp.objects.last()]
