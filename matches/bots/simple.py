"""Bots that look no further than their own hand."""

from random import Random

from matches.engine import Move

from .view import View


def random_move(view: View, random: Random) -> Move:
    return random.choice(view.legal_moves)


def heaviest_move(view: View, random: Random) -> Move:
    most = max(move.tile.pips for move in view.legal_moves)
    return random.choice([move for move in view.legal_moves if move.tile.pips == most])
