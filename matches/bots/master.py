"""A bot that imagines the hidden hands, and plays each of its moves out in all of them."""

from dataclasses import dataclass
from random import Random

import numpy as np

from matches.engine import Move

from .beliefs import imagine
from .bits import Floats, Ints
from .payoff import points_won
from .styles import choose
from .view import View

MATCH_BONUS = 25
"""What reaching the target is worth in points, on top of those needed to get there: about one round."""


@dataclass(frozen=True)
class Master:
    deals: int = 2000
    """How many deals it weighs for a move."""
    playouts: int = 2000
    """How many rounds it plays out for a move, shared among the legal moves."""

    def __call__(self, view: View, random: Random) -> Move:
        if len(view.legal_moves) == 1:
            return view.legal_moves[0]
        chance = np.random.default_rng(random.getrandbits(64))
        moves = len(view.legal_moves)
        size = self.playouts // moves
        worlds, styles = imagine(view, self.deals, size, chance)

        twins = np.repeat(np.arange(size), moves)
        first = worlds.options()._replace(world=np.arange(size * moves))
        worlds, styles = worlds.only(twins), styles[:, twins]
        worlds.play(first)
        while not worlds.are_over:
            worlds.play(choose(worlds, styles[worlds.seat], twins, chance))

        worth = _worth(view, points_won(worlds, view.rules, view.opener - 1))
        best = worth.reshape(size, moves).mean(axis=0).argmax()
        return Move(int(first.touching[best]), int(first.free[best]))


def _worth(view: View, points: Ints) -> Floats:
    """Our gain less the mean gain of the other sides. Points past the target are worth nothing."""
    needed = view.rules.target - np.array(view.score)[:, None]
    gains = np.where(points < needed, points, needed + MATCH_BONUS)
    ours = gains[view.table.side_of(view.seat) - 1]
    worth: Floats = ours - (gains.sum(axis=0) - ours) / (len(gains) - 1)
    return worth
