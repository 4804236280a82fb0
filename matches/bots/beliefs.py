"""Reading the table: which deals, and which styles of play, best explain the moves so far."""

import numpy as np
from numpy.random import Generator

from .bits import Bits, Floats, Ints
from .hidden import HiddenTiles
from .styles import likelihood
from .view import View
from .worlds import Worlds

OWN_SIDE = (0.9, 0.05, 0.05)
RIVALS = (0.45, 0.45, 0.1)
"""The chances that a player is careful, heavy or careless, before they have moved."""


def imagine(view: View, deals: int, size: int, chance: Generator) -> tuple[Worlds, Ints]:
    """Weigh so many deals, and draw `size` of them by weight: the worlds as they stand, and each seat's style there."""
    table = view.table
    hands, repeats = _distinct(HiddenTiles(view).deals(deals, chance), view.seat - 1)
    worlds = Worlds.dealt(table, view.opener - 1, hands)
    priors = [OWN_SIDE if table.side_of(seat) == table.side_of(view.seat) else RIVALS for seat in table.seats]
    priors[view.seat - 1] = (1, 0, 0)
    belief = np.repeat(np.array(priors, float)[:, :, None], len(worlds), axis=2)  # By seat, style and world.
    for turn in view.turns:
        if turn and worlds.seat != view.seat - 1 and not (worlds.opening and view.forced_lead):
            belief[worlds.seat] *= likelihood(worlds, turn)
        worlds.follow(turn)
    drawn = _draw_by_weight(repeats * belief.sum(axis=1).prod(axis=0), size, chance)
    running = belief[:, :, drawn].cumsum(axis=1)
    styles = (running < chance.random((table.players, 1, size)) * running[:, -1:]).sum(axis=1)
    return worlds.only(drawn), styles


def _distinct(deals: Bits, seat: int) -> tuple[Bits, Ints]:
    """Each deal once, and how often it came up. Late in a round there are only a few."""
    order = np.lexsort(np.delete(deals, seat, axis=0)[:2])
    deals = deals[:, order]
    starts = np.flatnonzero(np.diff(deals, prepend=-1).any(axis=0))
    return deals.take(starts, axis=1), np.diff(starts, append=len(order))


def _draw_by_weight(weights: Floats, size: int, chance: Generator) -> Ints:
    """Evenly spaced lots, which follow the weights more closely than independent ones would."""
    running = weights.cumsum()
    lots: Floats = (np.arange(size) + chance.random()) / size * running[-1]
    return np.searchsorted(running, lots)
