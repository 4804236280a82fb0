from random import Random

import pytest

from league.formats.double_elimination import double_elimination
from league.formats.plan import Section
from league.formats.verify import check_plan

FIELDS = [list(range(1, size + 1)) for size in range(3, 66)]


def test_everybody_but_the_champion_loses_exactly_twice(play_bracket):
    for field in FIELDS:
        plan, random = double_elimination(field), Random(len(field))
        check_plan(plan, set(field))
        for _ in range(5):
            played = play_bracket(plan, random.choice)
            losses = played.losses
            assert losses.pop(played.last_winner, 0) <= 1
            assert losses == {entrant: 2 for entrant in field if entrant != played.last_winner}


def test_a_second_final_is_played_only_when_the_unbeaten_finalist_loses_the_first(play_bracket):
    seen = set()
    for field in FIELDS:
        played = play_bracket(double_elimination(field), Random(len(field)).choice)
        sections = [pairing.section for pairing, *_ in played.matches]
        final = sections.index(Section.GRAND_FINAL)
        was_unbeaten = played.matches[final][2] not in {loser for *_, loser in played.matches[:final]}
        assert (Section.DECIDER in sections) == was_unbeaten
        seen.add(was_unbeaten)
    assert seen == {True, False}


def test_a_single_final_settles_it_whoever_wins(play_bracket):
    for field in FIELDS:
        plan = double_elimination(field, second_final=False)
        check_plan(plan, set(field))
        assert plan[-1].section is Section.GRAND_FINAL
        assert len(play_bracket(plan, Random(len(field)).choice).matches) == 2 * len(field) - 2


def test_a_loser_who_drops_opposite_a_bye_moves_on(play_bracket):
    played = play_bracket(double_elimination([1, 2, 3]), min)
    assert [(winner, loser) for _, winner, loser in played.matches] == [(2, 3), (1, 2), (2, 3), (1, 2)]


@pytest.mark.parametrize(("size", "earliest"), [(8, 3), (16, 4), (32, 5), (64, 6)])
def test_drops_are_crossed_so_the_first_rounds_of_the_losers_bracket_hold_no_rematch(play_bracket, size, earliest):
    plan, random, rounds = double_elimination(range(1, size + 1)), Random(size), set()
    for _ in range(200):
        met = set()
        for pairing, *two in play_bracket(plan, random.choice).matches:
            if frozenset(two) in met:
                rounds.add(pairing.draw - 1)
            met.add(frozenset(two))
    assert min(rounds) >= earliest
