"""What a bot is, and what it is allowed to know."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from matches.engine import Hand, Move, Position, Rules, Table, Turn


@dataclass(frozen=True)
class View:
    """The round as the player to move sees it: their own hand, and nobody else's."""

    rules: Rules
    table: Table
    score: tuple[int, ...]
    opener: int
    turns: tuple[Turn, ...]
    hand: Hand
    legal_moves: tuple[Move, ...]
    forced_lead: bool = False
    """Whether the rules made the opener lead the highest double that was dealt."""

    @classmethod
    def of(cls, position: Position, rules: Rules, score: tuple[int, ...]) -> "View":
        legal_moves = tuple(position.legal_moves())
        forced = position.must_lead is not None
        return cls(rules, position.table, score, position.opener, position.turns, position.hand, legal_moves, forced)

    @property
    def seat(self) -> int:
        return (self.opener - 1 + len(self.turns)) % self.table.players + 1


Bot = Callable[[View, Random], Move]
"""Chooses one of the legal moves. It is asked only when there is one, and takes all its chance from the Random."""
