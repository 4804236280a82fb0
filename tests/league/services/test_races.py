import pytest

from clubs.errors import Refused
from clubs.services.players import create_players
from league.services import entries
from league.services.sides import pairs_of
from matches.services.sheets import enter_totals, report_round
from tests.night import DESK, at_once, side, won

pytestmark = pytest.mark.django_db(transaction=True)


def refusals(answers):
    return [answer.code for answer in answers if isinstance(answer, Refused)]


def test_both_sides_send_the_same_last_round_and_the_winner_advances_once(night):
    cup = night(confirmation="nobody")
    match = cup.match(1, 4)
    answers = at_once(*(lambda n=n: report_round(match.pk, won(1, 100, number=1), by=side(n)) for n in (1, 2, 1, 2)))
    assert sorted(answer.is_new for answer in answers) == [False, False, False, True]
    assert (match.rounds.count(), len(cup.outcomes()), cup.fixtures(draw__number=2)) == (1, 2, [(1, "?")])


def test_two_different_reports_of_one_round_give_one_round(match):
    answers = at_once(*(lambda n=n: report_round(match.pk, won(n, 20, number=1), by=side(n)) for n in (1, 2)))
    assert (refusals(answers), match.rounds.count()) == (["number_taken"], 1)


def test_semi_finals_that_finish_together_both_reach_the_final(night):
    cup = night()
    at_once(*(lambda match=match: enter_totals(match.pk, [100, 0], by=DESK) for match in cup.matches("open")))
    assert [cup.sides(match) for match in cup.matches("open")] == [[[1], [2]]]


def test_two_desks_start_the_next_draw_and_one_draw_exists(night):
    swiss = night("swiss", 8, draws=3)
    swiss.play_open()
    assert refusals(at_once(swiss.draw, swiss.draw, swiss.draw)) == ["results_missing"] * 2
    assert swiss.tournament.drawn.count() == 2


def test_correction_and_a_round_of_the_next_match_never_both_go_through_for_the_same_pair(night):
    cup = night()
    cup.play_open()
    final = cup.match(1, 2)
    answers = at_once(
        lambda: cup.beat(4, 1, reason="swapped"),
        lambda: report_round(final.pk, won(1, 20), by=side(1), version=final.version),
    )
    assert refusals(answers) in (["stale"], ["later_matches_played"])


def test_player_entered_with_two_partners_at_once_is_entered_once(night, club):
    cup = night(entrants=0, start=False)
    ana, luis, rosa = create_players(club, ["Ana", "Luis", "Rosa"])
    pairs = pairs_of(club, [(ana, luis, ""), (ana, rosa, "")])
    answers = at_once(*(lambda pair=pair: entries.enter(cup.tournament, [entries.Entry(pair)]) for pair in pairs))
    assert (refusals(answers), cup.tournament.entrants.count()) == (["entered_already"], 1)
