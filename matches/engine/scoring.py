"""Who wins a round and by how much, from the pips left in each hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from .notices import Refusal
from .rules import BlockCompares, PairScores, Rules, TiedBlock
from .table import Table


class Ending(StrEnum):
    DOMINO = "domino"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class Score:
    """A round's result. Whatever the report didn't show is None; so is the winner when nobody scores."""

    winner: int | None
    points: int
    ending: Ending | None = None
    winning_seat: int | None = None
    """Whoever went out, or held the lowest hand of the side that won a block."""


def scoring_seats(rules: Rules, table: Table, winner: int) -> list[int]:
    """The seats whose pips go to the winning side."""
    everyone = table.pairs and rules.pair_scores is PairScores.ALL_PIPS
    return [seat for seat in table.seats if everyone or table.side_of(seat) != winner]


def score_pips(rules: Rules, table: Table, pips: Sequence[int], *, out: int | None, opener: int | None) -> Score:
    if out is not None:
        winner, seat, ending = table.side_of(out), out, Ending.DOMINO
        return Score(winner, _points(rules, table, pips, winner), ending, seat)
    blocker = _block_winner(rules, table, pips, opener)
    if blocker is None:
        return Score(None, 0, Ending.BLOCKED)
    lowest = _nearest(table, _lowest(pips, table.seats_of(blocker)), opener)
    return Score(blocker, _points(rules, table, pips, blocker), Ending.BLOCKED, lowest)


def _points(rules: Rules, table: Table, pips: Sequence[int], winner: int) -> int:
    return sum(pips[seat - 1] for seat in scoring_seats(rules, table, winner))


def _block_winner(rules: Rules, table: Table, pips: Sequence[int], opener: int | None) -> int | None:
    counts = pips
    if rules.block_compares is BlockCompares.SIDE_TOTALS:
        counts = [sum(pips[mate - 1] for mate in table.seats_of(table.side_of(seat))) for seat in table.seats]
    lowest = _lowest(counts, table.seats)
    if len({table.side_of(seat) for seat in lowest}) == 1:
        return table.side_of(lowest[0])
    if rules.tied_block is TiedBlock.NOBODY_SCORES:
        return None
    nearest = _nearest(table, lowest, opener)
    if nearest is None:
        raise Refusal(
            "opener_needed",
            "The block is tied at {count}, so the opener decides it. Say who opened this round.",
            field="opener",
            count=min(counts),
        )
    return table.side_of(nearest)


def _lowest(counts: Sequence[int], seats: Sequence[int]) -> list[int]:
    least = min(counts[seat - 1] for seat in seats)
    return [seat for seat in seats if counts[seat - 1] == least]


def _nearest(table: Table, seats: Sequence[int], opener: int | None) -> int | None:
    if opener is None:
        return seats[0] if len(seats) == 1 else None
    return min(seats, key=lambda seat: table.turns_from(opener, seat))
