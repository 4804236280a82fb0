from . import matches, seasons, sides, tournaments

__all__ = ["matches", "seasons", "sides", "tournaments"]
