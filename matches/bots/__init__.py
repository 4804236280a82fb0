"""Players of the game, with no web framework in them."""

from .playing import play_round
from .simple import heaviest_move, random_move
from .view import Bot, View

BOTS: dict[str, Bot] = {"random": random_move, "heaviest": heaviest_move}

__all__ = ["BOTS", "Bot", "View", "play_round"]
