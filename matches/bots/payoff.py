"""Scoring many finished rounds at once."""

import numpy as np

from matches.engine import Rules
from matches.engine.rules import BlockCompares, PairScores, TiedBlock

from .bits import Ints, pips_in
from .worlds import Worlds


def points_won(worlds: Worlds, rules: Rules, opener: int) -> Ints:
    """The points that each side scores: a row for each side, and a column for each world."""
    table = worlds.table
    side_of = np.array([table.side_of(seat) - 1 for seat in table.seats])
    pips = pips_in(worlds.hands)
    side_pips = pips[:2] + pips[2:] if table.pairs else pips

    counts = side_pips[side_of] if rules.block_compares is BlockCompares.SIDE_TOTALS else pips
    counts = np.where(worlds.hands == 0, -1, counts)  # Going out beats any count.
    from_opener = np.roll(np.arange(table.players), -opener)
    lowest, sides = (counts == counts.min(axis=0))[from_opener], side_of[from_opener]
    winner = sides[lowest.argmax(axis=0)]
    won = np.arange(len(table.sides))[:, None] == winner
    if rules.tied_block is TiedBlock.NOBODY_SCORES:
        won &= ~(lowest & (sides[:, None] != winner)).any(axis=0)

    own_count = table.pairs and rules.pair_scores is PairScores.ALL_PIPS
    points: Ints = won * (pips.sum(axis=0) - (0 if own_count else side_pips))
    return points
