from random import Random

from matches.bots import BOTS
from matches.bots.positions import read_view


def club_plays(hand, moves):
    view = read_view({"hand": hand.split(), "moves": moves.split()})
    assert len(view.legal_moves) > 1
    return str(BOTS["club"](view, Random(0)))


def test_club_sheds_a_double_before_a_heavier_tile():
    assert club_plays("3-3 6-2 5-2 4-3 5-1 1-0 4-0", "6-3") == "3-3"


def test_club_keeps_its_suits_varied():
    """The 6-5 is heavier, but it is the only five."""
    assert club_plays("6-5 6-4 4-3 3-1 2-1 2-0 1-0", "6-6") == "6-4"


def test_club_leaves_its_partners_suit_open():
    hand = "4-1 3-1 5-2 6-2 5-0 6-0 2-0"
    assert club_plays(hand, "4-4 4-3") == "3-1"
    assert club_plays(hand, "3-3 3-4") == "4-1"


def test_club_plays_into_the_next_players_pass():
    hand = "5-3 5-4 2-1 2-0 1-0 6-6"
    assert club_plays(hand, "3-3 pass 3-6 6-5") == "5-3"
    assert club_plays(hand, "4-4 pass 4-6 6-5") == "5-4"
