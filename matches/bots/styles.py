"""How people choose: the kinds of player that a bot expects to meet."""

import numpy as np
from numpy.random import Generator

from matches.engine import Move

from .bits import Floats, Ints
from .habits import WEIGHTS, Habits, notice
from .worlds import Options, Worlds

_PIPS_ALONE = np.array([name == "pips" for name in Habits._fields])

CAREFUL, HEAVY, CARELESS = range(3)
STYLES = np.array([WEIGHTS, 2.0 * _PIPS_ALONE, 0 * WEIGHTS], np.float32)
"""A row of weights for each style. A move's chance grows as the exponential of its weighted habits."""
SLIPS = 0.04
"""How often a player of any style picks a move for no reason that we know."""


def likelihood(worlds: Worlds, move: Move) -> Floats:
    """The chance that the seat to play picks this move: a row for each style, and a column for each world."""
    options = worlds.options()
    made = np.flatnonzero(options.move == (8 * max(move) + min(move) if worlds.opening else 8 * move[0] + move[1]))
    appeal = np.exp(STYLES @ notice(worlds, options))
    by_style = np.array([row[made] / np.bincount(options.world, row) for row in appeal])
    return (1 - SLIPS) * by_style + SLIPS / np.bincount(options.world)


def choose(worlds: Worlds, styles: Ints, twins: Ints, chance: Generator) -> Options:
    """A move for each world that has one, in the style given for that world. Twins share their luck."""
    options = worlds.options()
    forced = np.bincount(options.world)[options.world] == 1
    rivals = np.flatnonzero(~forced)
    if not len(rivals):
        return options
    open_to = options.only(rivals)
    appeal = (STYLES @ notice(worlds, open_to))[styles[open_to.world], np.arange(len(rivals))]
    appeal = appeal + chance.gumbel(size=twins.max() + 64)[twins[open_to.world] + open_to.move]
    best = np.full(len(worlds), -np.inf)
    np.maximum.at(best, open_to.world, appeal)
    forced[rivals] = appeal == best[open_to.world]
    return options.only(np.flatnonzero(forced))
