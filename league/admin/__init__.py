from . import matches, sides, tournaments

__all__ = ["matches", "sides", "tournaments"]
