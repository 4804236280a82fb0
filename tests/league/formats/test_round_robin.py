from collections import Counter
from itertools import combinations, permutations

import pytest

from league.formats.round_robin import round_robin
from league.formats.verify import check_plan

FIELDS = [list(range(1, size + 1)) for size in range(2, 66)]


def meetings(plan):
    return [tuple(pairing.entrants) for pairing in plan if len(pairing.sides) == 2]


def test_everybody_meets_everybody_once_in_the_fewest_draws():
    for field in FIELDS:
        plan = round_robin(field)
        check_plan(plan, set(field))
        assert sorted(tuple(sorted(two)) for two in meetings(plan)) == list(combinations(field, 2))
        assert plan[-1].draw == len(field) - 1 + len(field) % 2


def test_over_two_legs_everybody_meets_everybody_once_on_each_side():
    for field in FIELDS:
        plan = round_robin(field, legs=2)
        check_plan(plan, set(field))
        assert sorted(meetings(plan)) == list(permutations(field, 2))


def test_nobody_has_one_side_more_than_once_more_than_the_other():
    for field in FIELDS:
        first, second = map(Counter, zip(*meetings(round_robin(field)), strict=True))
        assert all(abs(first[entrant] - second[entrant]) <= 1 for entrant in field)


@pytest.mark.parametrize("legs", [1, 2])
def test_an_odd_field_has_one_bye_each_in_a_leg_and_an_even_field_none(legs):
    for field in FIELDS:
        byes = [pairing.entrants[0] for pairing in round_robin(field, legs=legs) if len(pairing.sides) == 1]
        assert sorted(byes) == sorted(field * legs * (len(field) % 2))
