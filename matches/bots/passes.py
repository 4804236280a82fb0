"""Putting the passes back into a record that left them out."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from matches.engine import FULL_SET, Move, Turn
from matches.engine.tiles import HAND_SIZE

from .view import View

MOST_STEPS = 20_000
"""The search gives up here, so that an impossible record is refused quickly."""


class _Reading(NamedTuple):
    """The start of a record, with its passes. The last two fields go by seat, counted from the opener."""

    turns: tuple[Turn, ...]
    ends: tuple[int, ...]
    room: tuple[int, ...]
    lacks: tuple[frozenset[int], ...]

    @property
    def seat(self) -> int:
        return len(self.turns) % len(self.room)

    def after_move(self, move: Move) -> "_Reading":
        ends = list(self.ends or [move.touching] * 2)
        ends[ends.index(move.touching)] = move.free
        room = tuple(room - (seat == self.seat) for seat, room in enumerate(self.room))
        return _Reading((*self.turns, move), tuple(ends), room, self.lacks)

    def after_pass(self) -> "_Reading":
        lacks = tuple(lacks.union(self.ends) if seat == self.seat else lacks for seat, lacks in enumerate(self.lacks))
        return _Reading((*self.turns, None), self.ends, self.room, lacks)


def with_passes(view: View) -> Iterator[tuple[Turn, ...]]:
    """Ways to put passes among the view's moves that make it this hand's turn, those with the fewest first."""
    moves = [turn for turn in view.turns if turn]
    players, held = view.table.players, {number for tile in view.hand for number in tile}
    unseen = set(FULL_SET) - set(view.hand) - {move.tile for move in moves}
    order = count()
    queue = [(0, 0, next(order), _Reading((), (), (HAND_SIZE,) * players, (frozenset(),) * players))]
    for _ in range(MOST_STEPS):
        if not queue:
            return
        passes, laid, _, reading = heappop(queue)
        room, lacks = reading.room[reading.seat], reading.lacks[reading.seat]
        if laid == len(moves):
            if room == len(view.hand) and lacks.isdisjoint(held):
                yield reading.turns
        elif room > 1 and lacks.isdisjoint(moves[laid]):
            heappush(queue, (passes, laid + 1, next(order), reading.after_move(moves[laid])))
        if reading.ends and any(reading.turns[1 - players :]):
            lacks = lacks.union(reading.ends)
            if room <= sum(map(lacks.isdisjoint, (*unseen, *view.hand, *moves[laid:]))):
                heappush(queue, (passes + 1, laid, next(order), reading.after_pass()))
