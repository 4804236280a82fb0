from league.formats.matching import Byes, pair_off


def distance(one, other):
    return other - one


def test_the_cheapest_first_pair_is_passed_over_when_it_would_leave_the_last_two_stuck():
    prices = {(0, 1): 0, (2, 3): 100}
    found = pair_off(4, lambda *two: prices.get(two, distance(*two) ** 2), good_enough=lambda *_: True)
    assert found.pairs == [(0, 2), (1, 3)]


def test_byes_go_only_to_those_who_may_have_them_however_high_they_stand():
    found = pair_off(202, distance, byes=Byes(2, [0, 7, 100], lambda one: -one), good_enough=lambda *_: True)
    assert found.byes == [7, 100]
    assert len(found.pairs) == 100


def test_a_draw_is_still_made_when_none_is_good_enough():
    assert len(pair_off(120, distance, good_enough=lambda *_: False).pairs) == 60
