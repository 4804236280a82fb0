"""Many deals of one round, played in step. Each deal is a world; seats count from 0 here."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from matches.engine import Table, Turn

from .bits import CLOSED, EVERY_TILE, FITTING, HIGH_END_FIRST, SUIT, TILE, Bits, Ints, places


class Options(NamedTuple):
    """Moves in several worlds, one to an index."""

    world: Ints
    touching: Ints
    free: Ints
    kept: Ints
    """The end that the move leaves as it was."""

    @property
    def move(self) -> Ints:
        return 8 * self.touching + self.free

    def only(self, index: Ints) -> "Options":
        return Options(*(column[index] for column in self))


@dataclass
class Worlds:
    """The last axis of every array is the world."""

    table: Table
    seat: int
    hands: Bits
    unplayed: Bits
    lacks: Bits
    """For each seat, the tiles that its passes rule out."""
    shown: NDArray[np.uint8]
    """For each seat, a bit for each number that it has opened."""
    ends: Ints
    opening: bool = True

    @classmethod
    def dealt(cls, table: Table, opener: int, hands: Bits) -> "Worlds":
        size = hands.shape[1]
        lacks, shown = np.zeros_like(hands), np.zeros(hands.shape, np.uint8)
        return cls(table, opener, hands.copy(), np.full(size, EVERY_TILE), lacks, shown, np.full((2, size), CLOSED))

    def __len__(self) -> int:
        return len(self.unplayed)

    def only(self, index: Ints) -> "Worlds":
        arrays = ("hands", "unplayed", "lacks", "shown", "ends")
        return replace(self, **{name: getattr(self, name).take(index, axis=-1) for name in arrays})

    def options(self) -> Options:
        """Every legal move of the seat to play, in the order of the worlds. Any tile may open."""
        hand, (left, right) = self.hands[self.seat], self.ends
        if self.opening:
            world, move = places(hand & HIGH_END_FIRST, 8)
            return Options(world, move >> 3, move & 7, move >> 3)
        on_left, on_right = hand >> 8 * left & 0x7F, (hand >> 8 * right & 0x7F) * (left != right)
        world, place = places(on_left | on_right << 8, 2)
        touching = self.ends.take((place >> 3) * len(self) + world)
        return Options(world, touching, place & 7, (left + right)[world] - touching)

    def play(self, chosen: Options) -> None:
        """Take one turn everywhere: the worlds with a chosen move lay it, and the others pass."""
        hand, (left, right), world = self.hands[self.seat], self.ends, chosen.world
        passed_on = SUIT[left] | SUIT[right]
        passed_on[world] = 0
        self.lacks[self.seat] |= passed_on
        self.shown[self.seat][world] |= 1 << chosen.free.astype(np.uint8)
        tile = TILE[chosen.move]
        hand[world] ^= tile
        self.unplayed[world] ^= tile
        left[world], right[world] = chosen.kept, chosen.free
        out = np.flatnonzero(hand == 0)
        left[out] = right[out] = CLOSED
        self.seat, self.opening = (self.seat + 1) % self.table.players, False

    def follow(self, turn: Turn) -> None:
        """Take the same turn in every world."""
        world = np.arange(len(self) if turn else 0)
        touching, free = (np.full(len(world), number) for number in turn or (0, 0))
        kept = touching if self.opening else self.ends.sum(axis=0)[world] - touching
        self.play(Options(world, touching, free, kept))

    @property
    def are_over(self) -> bool:
        left, right = self.ends
        return not self.opening and not np.any(self.hands & (FITTING[left] | FITTING[right]))
