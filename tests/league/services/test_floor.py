from collections import Counter
from random import Random

import pytest

from league.services.entries import update_entrant
from league.services.floor import on_the_floor
from league.services.roll import roll_of


def seated(cup):
    return [card for card in on_the_floor(cup.tournament, roll_of(cup.tournament)) if not card.queued]


def test_six_pairs_on_two_tables_all_get_a_slot_and_none_is_booked_twice(night):
    slots = [(card.draw, card.turn, card.table) for card in night("round_robin", 6, tables=2).cards()]
    assert (len(slots), len(set(slots)), {table for *_when, table in slots}) == (15, 15, {1, 2})


@pytest.mark.parametrize(
    ("format", "tables"), [("round_robin", 2), ("knockout", None), ("knockout", 2), ("double_elimination", None)]
)
def test_no_table_or_pair_is_needed_twice_at_once_and_numbers_stay_as_printed(night, format, tables):
    cup, chance = night(format, 7, tables=tables), Random(format)
    printed = {card.id: card.table for card in cup.cards()}
    while cup.status != "finished":
        now = seated(cup)
        in_use = Counter(one for card in now for one in (-card.table, *card.sides[0].ids, *card.sides[1].ids))
        assert max(in_use.values()) == 1
        cup.beat(*(cup.number(side.ids[0]) for side in chance.sample(chance.choice(now).sides, 2)))
    assert {card.id: card.table for card in cup.cards()} == printed


def test_knockout_winners_never_wait_for_a_table(night):
    cup = night("knockout", 8)
    cup.beat(2, 7)
    cup.beat(3, 6)
    assert sorted(card.table for card in seated(cup)) == [1, 2, 3]


@pytest.mark.parametrize("format", ["swiss", "rotating_partners", "round_robin", "double_elimination", "tables"])
def test_player_who_cannot_move_keeps_one_table(night, format):
    cup = night(format, 12, start=False)
    update_entrant(cup[7], seed=None, home_club="", fixed_table=2)
    cup.play_out()
    assert {card.table for card in cup.cards(slots__entrant=cup[7]) if not card.is_bye} == {2}
    slots = [(card.draw, card.table, card.turn) for card in cup.cards() if card.table]
    assert len(slots) == len(set(slots))


def test_only_real_meetings_get_a_table_even_after_a_late_arrival(night):
    cup = night("double_elimination", 5)
    for _ in range(2):
        assert all((card.table is None) == card.is_bye for card in cup.cards())
        cup.enter()
