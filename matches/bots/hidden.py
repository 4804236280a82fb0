"""Where the tiles that a player can't see may be."""

import numpy as np
from numpy.random import Generator

from matches.engine import FULL_SET, Tile
from matches.engine.play import leading_tile
from matches.engine.tiles import HAND_SIZE

from .bits import Bits, bits_of
from .view import View


class HiddenTiles:
    """Counts the ways to share the unseen tiles that fit the passes and the lead, and draws evenly from them.

    There are never more than three places for a tile: the other hands, and the tiles left face down.
    """

    def __init__(self, view: View):
        played, ruled_out = _read_turns(view)
        self._known = [bits_of(tiles) for tiles in played]
        self._known[view.seat - 1] |= bits_of(view.hand)
        self._others = [seat - 1 for seat in view.table.seats if seat != view.seat]
        self._tiles = [tile for tile in FULL_SET if not bits_of([tile]) & sum(self._known)]
        self._room = [HAND_SIZE - len(played[seat]) for seat in self._others] + [0]

        # ways[i, a, b]: the ways to share the tiles from i on, with a for the first place and b for the second.
        # The last place takes the rest. Index -1 stays zero, and stands for a place that is over full.
        self._ways = np.zeros((len(self._tiles) + 1, HAND_SIZE + 2, HAND_SIZE + 2))
        self._ways[-1, 0, 0] = 1
        self._shares = np.zeros((len(self._tiles), 2, HAND_SIZE + 2, HAND_SIZE + 2))
        for index, tile in reversed(list(enumerate(self._tiles))):
            first, second, last = self._may_hold(tile, ruled_out)
            later, shares = self._ways[index + 1], self._shares[index]
            shares[0, 1:], shares[1, :, 1:] = first * later[:-1], second * later[:, :-1]
            self._ways[index] = shares[0] + shares[1] + last * later

    @property
    def ways(self) -> int:
        return int(self._ways[0, self._room[0], self._room[1]])

    def deals(self, size: int, chance: Generator) -> Bits:
        """So many deals as they were before the first move: a row for each seat, and a column for each deal."""
        width = self._ways.shape[-1]
        room = np.full(size, self._room[0] * width + self._room[1])
        first, second = np.zeros((2, size), np.int64)
        for tile, ways, shares in zip(self._tiles, self._ways, self._shares, strict=False):
            lot = chance.random(size) * ways.take(room)
            to_first = lot < shares[0].take(room)
            to_second = (lot < shares.sum(axis=0).take(room)) & ~to_first
            first += to_first * bits_of([tile])
            second += to_second * bits_of([tile])
            room -= to_first * width + to_second
        deals = np.repeat(np.array(self._known)[:, None], size, axis=1)
        for seat, tiles in zip(self._others, (first, second, bits_of(self._tiles) - first - second), strict=False):
            deals[seat] |= tiles
        return deals

    def _may_hold(self, tile: Tile, ruled_out: list[set[Tile]]) -> list[bool]:
        """With two players the second place has no room, and with two or three the last is the tiles face down."""
        return [tile not in ruled_out[seat] for seat in self._others] + [True] * (3 - len(self._others))


def _read_turns(view: View) -> tuple[list[list[Tile]], list[set[Tile]]]:
    """For each seat, the tiles that it played and those that it can't hold."""
    played: list[list[Tile]] = [[] for _ in view.table.seats]
    ruled_out: list[set[Tile]] = [set() for _ in view.table.seats]
    ends: list[int] = []
    for count, turn in enumerate(view.turns):
        seat = (view.opener - 1 + count) % view.table.players
        if turn is None:
            ruled_out[seat].update(tile for tile in FULL_SET if tile.high in ends or tile.low in ends)
            continue
        played[seat].append(turn.tile)
        ends = ends or [turn.touching] * 2
        ends[ends.index(turn.touching)] = turn.free
    if view.forced_lead:
        lead = played[view.opener - 1][0] if view.turns else leading_tile(view.hand)
        for tiles in ruled_out:
            tiles.update(tile for tile in FULL_SET if leading_tile([lead, tile]) != lead)
    return played, ruled_out
