from itertools import product

import pytest

from league.formats.series import Series, all_of, best_of, places_by

WON, LOST = (100, 99), (0, 100)


@pytest.mark.parametrize("length", [1, 3, 5, 7])
def test_a_series_stops_as_soon_as_a_side_has_won_most_of_it(length):
    for results in product((WON, LOST), repeat=length):
        winner = max((WON, LOST), key=results.count)
        needed = [number for number, result in enumerate(results, 1) if result == winner][length // 2]
        assert best_of(length, results) == Series(needed, (1, 2) if winner == WON else (2, 1))
        for played in range(needed):
            assert best_of(length, results[:played]) == Series(played + 1)


def test_a_match_that_is_reopened_holds_up_those_after_it():
    assert best_of(3, [WON, None, WON]) == Series(2)


def test_three_players_with_a_win_each_are_placed_by_points():
    assert best_of(3, [(100, 10, 20), (30, 100, 90), (0, 5, 100)]) == Series(3, (2, 3, 1))


def test_level_sides_share_a_place_and_the_next_is_skipped():
    assert places_by([(100,), (40,), (40,), (10,)]) == (1, 2, 2, 4)


def test_teams_play_all_their_matches_in_any_order_even_when_one_cannot_be_caught():
    assert all_of(4, [], must_decide=False) == Series(4)
    assert all_of(4, [WON, None, WON, WON], must_decide=False) == Series(4)
    assert all_of(4, [WON, LOST, WON, WON], must_decide=False) == Series(4, (1, 2))


def test_teams_may_end_level_whatever_the_points():
    assert all_of(2, [WON, LOST], must_decide=False) == Series(2, (1, 1))


def test_level_teams_play_one_more_match_where_somebody_must_go_through():
    assert all_of(2, [WON, LOST], must_decide=True) == Series(3)
    assert all_of(2, [WON, LOST, LOST], must_decide=True) == Series(3, (2, 1))


def test_a_deciding_match_stops_counting_when_a_correction_makes_it_needless():
    assert all_of(2, [WON, WON, LOST], must_decide=True) == Series(2, (1, 2))
