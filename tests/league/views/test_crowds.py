"""What a full hall costs."""

import re

from clubs.services.clubs import update_club
from league.services.announcements import announce
from league.services.clock import start_clock
from league.services.player_links import player_links
from tests.night import link_to
from tests.pages import words


def poll(client, address):
    """Open a page, and give a function that asks it again with its stamp."""
    stamp = re.search(r'data-stamp="(\w+)"', client.get(address).text)[1]
    return lambda: client.get(address, {"since": stamp}).status_code


def test_standings_are_worked_out_once_for_each_result_and_language(night, client, django_assert_num_queries):
    league = night("round_robin", 4)
    address = league.tournament.get_absolute_url()
    for winner in (1, 2):
        league.beat(winner, 3)
        first = client.get(address)
        with django_assert_num_queries(1):
            assert client.get(address).content == first.content
    assert "E2 1 1 0 +50" in words(first)
    assert client.get(address, headers={"Accept-Language": "es"})["Content-Language"] == "es"


def test_copy_follows_the_clubs_name_and_goes_when_the_tournament_is_hidden(night, client, api, club, desk):
    cup = night("round_robin", 3).tournament
    client.get(cup.get_absolute_url())
    update_club(club, name="El Patio")
    assert "El Patio" in client.get(cup.get_absolute_url()).text
    api.patch(f"tournaments/{cup.pk}/", {"public": False})
    assert [visitor.get(cup.get_absolute_url()).status_code for visitor in (desk, client)] == [200, 404]


def test_result_at_another_table_leaves_a_sheet_alone_but_the_desk_does_not(night, client, django_assert_num_queries):
    swiss = night("swiss", 6)
    ours, other, _third = swiss.matches()
    again = poll(client, link_to(ours, 1))
    swiss.beat(*(side[0] for side in swiss.sides(other)))
    with django_assert_num_queries(1):
        assert again() == 204
    announce(swiss.tournament, "Tea")
    assert again() == 200
    again = poll(client, link_to(ours, 1))
    start_clock(swiss.tournament.drawn.get(), 30)
    assert again() == 200


def test_winners_sheet_learns_of_their_next_match_from_another_table(night, client):
    cup = night("knockout", 4)
    again = poll(client, link_to(cup.beat(1, 4), 1))
    cup.beat(2, 3)
    assert again() == 200


def test_players_page_changes_only_with_their_own_table_or_rank(night, client):
    league = night("round_robin", 6)
    league.beat(1, 2, (120, 0))
    again = poll(client, player_links([league[1].members.first().pk]).get().get_absolute_url())
    league.beat(3, 4)
    assert again() == 204
    league.beat(3, 5)
    assert again() == 200
