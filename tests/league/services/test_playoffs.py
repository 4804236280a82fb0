from league.services import absences
from league.services.corrections import apply_change
from tests.night import DESK


def groups(night, entrants=8, **settings):
    cup = night("groups_playoff", entrants, groups=2, qualifiers=2, **settings)
    cup.play_open()
    return cup


def qualifying(cup):
    return [[cup.number(row.entrant) for row in rows] for rows in cup.standings().tables.values()]


def test_winners_of_uneven_groups_meet_the_other_runners_up(night):
    cup = groups(night, 7)
    assert qualifying(cup) == [[1, 4, 5], [2, 3, 6, 7]]
    cup.draw()
    assert cup.fixtures(draw__is_knockout=True) == [(1, 3), (2, 4), ("?", "?")]


def test_final_does_not_change_the_qualifying_table(night):
    cup = groups(night)
    cup.draw()
    for winner, loser in [(1, 3), (4, 2), (4, 1)]:
        cup.beat(winner, loser)
    assert qualifying(cup)[0] == [1, 4, 5, 8]
    assert cup.ranks() == {4: 1, 1: 2, 2: 3, 3: 3, 5: 5, 6: 5, 7: 7, 8: 7}


def test_pair_that_leaves_during_the_playoff_keeps_its_qualifying_place(night):
    cup = groups(night)
    cup.draw()
    absences.withdraw(cup[1], by=DESK, reason="signals", disqualify=True)
    assert qualifying(cup)[0][0] == 1
    assert cup.fixtures(draw__is_knockout=True) == [(1, 3), (2, 4), (3, "?")]


def test_pair_that_left_before_the_playoff_is_passed_over(night):
    cup = groups(night)
    absences.withdraw(cup[1], by=DESK)
    cup.draw()
    assert cup.fixtures(draw__is_knockout=True)[:2] == [(4, 3), (2, 5)]


def test_corrected_group_result_moves_the_unplayed_playoff(night, refused):
    cup = groups(night)
    cup.draw()
    effect = apply_change(cup.tournament, lambda: cup.beat(5, 4, reason="swapped"))
    assert len(effect.moved) == 1
    assert cup.fixtures(draw__is_knockout=True)[:2] == [(1, 3), (2, 5)]
    cup.play_open()
    with refused("later_matches_played"):
        cup.beat(4, 5, reason="swapped back")


def test_swiss_can_end_in_a_playoff(night):
    cup = night("swiss", 8, draws=3, qualifiers=4)
    cup.play_out()
    first_four = qualifying(cup)[0][:4]
    assert cup.fixtures(draw__number=4) == [(first_four[0], first_four[3]), (first_four[1], first_four[2])]
    assert cup.ranks()[1] == 1


def test_lots_decide_a_dead_heat_for_a_qualifying_place(night):
    cup = night("groups_playoff", 3, groups=1, qualifiers=2)
    for winner, loser in [(1, 2), (2, 3), (3, 1)]:
        cup.beat(winner, loser)
    cup.draw()
    assert cup.fixtures(draw__is_knockout=True) == [tuple(sorted((1, 2, 3), key=lambda number: cup[number].lot)[:2])]
