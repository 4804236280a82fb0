from dataclasses import replace
from random import Random

import pytest

from matches.bots.bits import bits_of
from matches.engine import EXPRESS, FEDERATION, FULL_SET, LATIN, Position, Table, deal
from matches.engine.rules import BlockCompares, LaterOpener

TABLES = {"two": Table(2, False), "three": Table(3, False), "four": Table(4, False), "pairs": Table()}
RULE_SETS = {
    "express": EXPRESS,
    "federation": FEDERATION,
    "latin": LATIN,
    "latin_options": replace(LATIN, block_compares=BlockCompares.LOWEST_HAND, later_opener=LaterOpener.LAST_WINNER),
}


@pytest.fixture(params=TABLES)
def table(request):
    return TABLES[request.param]


@pytest.fixture(params=RULE_SETS)
def rules(request):
    return RULE_SETS[request.param]


@pytest.fixture
def random_round(table):
    """Every position of a round played at random, from the deal to the end. Even seeds lead the highest double."""

    def play(seed):
        random, number = Random(seed), 1 + seed % 2
        opener = None if number == 1 else random.choice(table.seats)
        positions = [Position.start(EXPRESS, table, deal(table, random), number=number, opener=opener)]
        while not positions[-1].is_over:
            positions.append(positions[-1].after(random.choice(positions[-1].legal_moves() or [None])))
        return positions

    return play


@pytest.fixture
def replayed():
    """The same turns from another deal. The engine refuses a deal that doesn't fit them."""

    def replay(position, deal):
        bits = [int(hand) for hand in deal]
        hands = tuple(tuple(tile for tile in reversed(FULL_SET) if hand & bits_of([tile])) for hand in bits)
        assert [len(hand) for hand in hands] == [7] * position.table.players
        assert len(set().union(*hands)) == 7 * position.table.players
        other = Position.start(
            EXPRESS, position.table, hands, number=1 if position.must_lead else 2, opener=position.opener
        )
        for turn in position.turns:
            other = other.after(turn)
        return other

    return replay
