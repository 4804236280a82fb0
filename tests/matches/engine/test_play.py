import pytest

from matches.engine import EXPRESS, FEDERATION, Move, Position, Table, read_tile

TWO = Table(2, False)


def start(*hands, rules=EXPRESS, number=1, opener=None):
    dealt = tuple(tuple(map(read_tile, hand.split())) for hand in hands)
    return Position.start(rules, TWO, dealt, number=number, opener=opener)


def test_highest_double_opens_the_first_round_and_must_be_led():
    position = start("6-5 1-1", "2-2 4-3")
    assert (position.seat, position.legal_moves()) == (2, [Move(2, 2)])


def test_without_a_double_six_three_beats_five_four():
    assert start("5-4 1-0", "6-3 2-0").seat == 2


def test_opener_by_lot_may_lead_any_tile():
    assert len(start("6-6 1-0", "6-3 2-0", rules=FEDERATION, opener=2).legal_moves()) == 2


@pytest.mark.parametrize(
    ("turn", "code"), [(None, "false_pass"), (Move(2, 5), "tile_not_held"), (Move(6, 2), "tile_does_not_fit")]
)
def test_illegal_turn_is_refused(refused, turn, code):
    position = start("6-2 1-1", "2-2 4-3").after(Move(2, 2))
    with refused(code):
        position.after(turn)


def test_round_is_blocked_when_nobody_can_play():
    position = start("6-5 1-1", "2-2 4-3").after(Move(2, 2))
    assert position.is_over
    assert not position.is_out
