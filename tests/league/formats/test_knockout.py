from random import Random

from league.formats.knockout import knockout, seeded
from league.formats.plan import Section
from league.formats.verify import check_plan

FIELDS = [list(range(1, size + 1)) for size in range(2, 66)]


def test_sixteen_seeds_take_the_usual_lines():
    assert seeded(range(1, 17)) == [1, 16, 8, 9, 4, 13, 5, 12, 2, 15, 7, 10, 3, 14, 6, 11]


def test_everybody_but_the_champion_loses_once(play_bracket):
    for field in FIELDS:
        plan = knockout(field)
        check_plan(plan, set(field))
        played = play_bracket(plan, Random(len(field)).choice)
        assert played.losses == {entrant: 1 for entrant in field if entrant != played.last_winner}


def test_the_top_seeds_get_the_byes_and_only_in_the_first_draw(play_bracket):
    for field in FIELDS:
        plan = knockout(field)
        first = [pairing.entrants for pairing in plan if pairing.draw == 1]
        byes = sorted(entrants[0] for entrants in first if len(entrants) == 1)
        assert byes == field[: 2 * len(first) - len(field)]
        assert len(play_bracket(plan, min).matches) == len(plan) - len(byes)


def test_when_favourites_win_the_best_left_always_meets_the_worst_left(play_bracket):
    for field in FIELDS:
        plan = knockout(field)
        for pairing, winner, loser in play_bracket(plan, min).matches:
            assert winner + loser == 2 ** (plan[-1].draw - pairing.draw + 1) + 1


def test_the_beaten_semi_finalists_play_for_third_place_beside_the_final(play_bracket):
    for field in FIELDS[2:]:
        plan = knockout(field, third_place=True)
        check_plan(plan, set(field))
        *earlier, (final, *_), (third, *rivals) = play_bracket(plan, Random(len(field)).choice).matches
        assert (third.section, third.draw) == (Section.THIRD_PLACE, final.draw)
        assert set(rivals) == {loser for pairing, _, loser in earlier if pairing.draw == final.draw - 1}


def test_two_or_three_entrants_need_no_match_for_third_place():
    for field in FIELDS[:2]:
        assert knockout(field, third_place=True) == knockout(field)
