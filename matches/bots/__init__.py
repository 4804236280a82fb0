"""Players of the game, with no web framework in them."""

from .club import club_move
from .master import Master
from .playing import play_round
from .simple import heaviest_move, random_move
from .view import Bot, View

BOTS: dict[str, Bot] = {"random": random_move, "heaviest": heaviest_move, "club": club_move, "master": Master()}

__all__ = ["BOTS", "Bot", "View", "play_round"]
