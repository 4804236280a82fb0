from . import clubs, players

__all__ = ["clubs", "players"]
