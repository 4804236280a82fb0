from collections import Counter
from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest

from matches.bots import View
from matches.bots.bits import bits_of
from matches.bots.hidden import HiddenTiles
from matches.engine import EXPRESS, FULL_SET, Refusal, Table


def test_sampled_hands_fit_the_passes_and_the_lead(random_round, replayed):
    passes = 0
    for seed in range(10):
        for position in random_round(seed)[1:-1:3]:
            passes += position.turns.count(None)
            for deal in HiddenTiles(View.of(position, EXPRESS, ())).deals(4, np.random.default_rng(seed)).T:
                assert replayed(position, deal).hand == position.hand
    assert passes > 10


@pytest.mark.parametrize("table", [Table()])
@pytest.mark.parametrize("seed", range(4))
def test_every_deal_that_fits_is_equally_likely(random_round, replayed, seed):
    positions = random_round(seed)
    position = next(p for p in positions if sum(map(len, p.hands)) - len(p.hand) <= 6 or p is positions[-2])
    first, second, third = (seat for seat in range(4) if seat != position.seat - 1)
    unseen = {tile for tile in FULL_SET if any(tile in position.hands[seat] for seat in (first, second, third))}
    fitting = set()
    for one in combinations(unseen, len(position.hands[first])):
        for two in combinations(unseen - {*one}, len(position.hands[second])):
            deal = [bits_of(hand) for hand in positions[0].hands]
            for seat, tiles in ((first, one), (second, two), (third, unseen - {*one, *two})):
                deal[seat] += bits_of(tiles) - bits_of(position.hands[seat])
            with suppress(Refusal):
                replayed(position, deal)
                fitting.add(tuple(deal))

    hidden = HiddenTiles(View.of(position, EXPRESS, ()))
    drawn = Counter(map(tuple, hidden.deals(400 * len(fitting), np.random.default_rng(0)).T.tolist()))
    assert hidden.ways == len(fitting)
    assert drawn.keys() == fitting
    assert all(320 < times < 480 for times in drawn.values())
