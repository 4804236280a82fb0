"""Proofs that a round can't have happened. Each function returns quietly unless it has one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from .notices import Refusal
from .rules import PairScores, Rules, TiedBlock
from .scoring import Ending
from .table import Table
from .tiles import DOUBLE_SIX, FULL_SET, HAND_SIZE, NUMBERS, Hand, Tile, fewest_pips, most_pips

BLOCK_TOTALS = range(6, 127, 2)
"""The pips that four blocked hands can hold between them."""


def pips_range(hands: int) -> range:
    """The pips that so many hands, of 1 to 7 tiles each, can hold between them."""
    return range(fewest_pips(hands), most_pips(hands * HAND_SIZE) + 1)


def points_range(rules: Rules, table: Table, ending: Ending | None = None) -> range:
    """The points that a round can give its winner."""
    partner_counts = rules.pair_scores is PairScores.ALL_PIPS
    possible = pips_range(2 if table.pairs and not partner_counts else table.players - 1)
    if ending is not Ending.BLOCKED or table.players < 4:
        return possible
    if table.pairs and partner_counts:
        return BLOCK_TOTALS
    return range(possible.start, min(possible.stop, BLOCK_TOTALS.stop))


def check_points(rules: Rules, table: Table, winner: int | None, points: int, ending: Ending | None) -> None:
    if winner is None:
        if rules.tied_block is not TiedBlock.NOBODY_SCORES:
            raise Refusal(
                "winner_needed",
                "Every round has a winner under these rules: a tied block goes to the side nearest the opener.",
                field="winner",
            )
        if ending is Ending.DOMINO:
            raise Refusal("winner_needed", "The side that went out wins the round. Say which.", field="winner")
        if points:
            raise Refusal(
                "winner_needed",
                "Say who won the {points} points: a tied block scores 0.",
                field="winner",
                points=points,
            )
        return
    possible = points_range(rules, table, ending)
    if possible == BLOCK_TOTALS:
        _check_block_total(points, "points")
    if points not in possible:
        raise Refusal(
            "points_out_of_range",
            "A round like this scores from {least} to {most}, so {points} can't be right. Count again.",
            field="points",
            least=possible[0],
            most=possible[-1],
            points=points,
        )


def check_pips(table: Table, pips: Sequence[int], *, out: int | None, opener: int | None) -> None:
    _check_every_seat(table, pips, "pips")
    if out is not None and pips[out - 1]:
        raise Refusal(
            "out_with_pips",
            "Seat {seat} went out, so they hold 0 pips, not {pips}.",
            field="pips",
            seat=out,
            pips=pips[out - 1],
        )
    held = {seat: pips[seat - 1] for seat in table.seats if seat != out}
    for seat, count in held.items():
        most = most_pips(HAND_SIZE - 1 if seat == opener else HAND_SIZE)
        if not 0 <= count <= most:
            raise Refusal(
                "pips_out_of_range",
                "Seat {seat} can hold from 0 to {most} pips, not {pips}.",
                field="pips",
                seat=seat,
                most=most,
                pips=count,
            )
    for size in range(2, len(held) + 1):
        possible = pips_range(size)
        for seats in combinations(held, size):
            if (total := sum(held[seat] for seat in seats)) not in possible:
                raise Refusal(
                    "pips_out_of_range",
                    "Seats {seats} still hold tiles, so together they have from {least} to {most} pips, not {pips}.",
                    field="pips",
                    seats=_listed(seats),
                    least=possible[0],
                    most=possible[-1],
                    pips=total,
                )
    if len(held) == 4:
        _check_block_total(sum(pips), "pips")


def check_deal(table: Table, deal: Sequence[Hand]) -> None:
    _check_hands(table, deal, "deal")
    for seat, hand in enumerate(deal, 1):
        if len(hand) < HAND_SIZE:
            raise Refusal(
                "short_deal", "Seat {seat} was dealt 7 tiles, not {count}.", field="deal", seat=seat, count=len(hand)
            )


def check_left(rules: Rules, table: Table, left: Sequence[Hand], *, number: int | None, opener: int | None) -> None:
    _check_hands(table, left, "left")
    out = [seat for seat in table.seats if not left[seat - 1]]
    if len(out) > 1:
        raise Refusal(
            "two_players_out",
            "Only one player can go out, but seats {seats} have no tiles.",
            field="left",
            seats=_listed(out),
        )
    if opener is not None and len(left[opener - 1]) == HAND_SIZE:
        raise Refusal(
            "opener_never_played", "Seat {seat} opened, so they can't still hold 7 tiles.", field="left", seat=opener
        )
    held = {tile for hand in left for tile in hand}
    if rules.leads_highest_double(number) and DOUBLE_SIX in held:
        raise Refusal("double_six_left", "6-6 opens the first round, so nobody can be left with it.", field="left")
    if not out and {end for tile in held for end in tile} == set(NUMBERS):
        raise Refusal(
            "not_blocked",
            "This can't be a block: every number is still in somebody's hand, so somebody could play.",
            field="left",
        )
    if table.players == 4:
        _check_line([tile for tile in FULL_SET if tile not in held], blocked=not out)


def _check_line(line: Sequence[Tile], *, blocked: bool) -> None:
    """With numbers as points and tiles as edges, one line of play is an Euler path."""
    loose_ends = [number for number, count in Counter(end for tile in line for end in tile).items() if count % 2]
    if len(loose_ends) > 2 or not _connected(line):
        raise Refusal(
            "broken_line",
            "The tiles that aren't in these hands can't form one line. Check for a wrong or missing tile.",
            field="left",
        )
    if blocked and loose_ends:
        raise Refusal(
            "not_blocked",
            "This can't be a block: the line would end in {left} and {right}, and a block has the same number at "
            "both ends. Check for a wrong or missing tile.",
            field="left",
            left=min(loose_ends),
            right=max(loose_ends),
        )


def _connected(line: Sequence[Tile]) -> bool:
    reached = set(line[0]) if line else set()
    while more := {end for tile in line if not reached.isdisjoint(tile) for end in tile} - reached:
        reached |= more
    return all(tile.high in reached for tile in line)


def _check_hands(table: Table, hands: Sequence[Hand], field: str) -> None:
    _check_every_seat(table, hands, field)
    seen: set[Tile] = set()
    for seat, hand in enumerate(hands, 1):
        if len(hand) > HAND_SIZE:
            raise Refusal(
                "too_many_tiles",
                "Seat {seat} can hold 7 tiles at most, not {count}.",
                field=field,
                seat=seat,
                count=len(hand),
            )
        for tile in hand:
            if tile in seen:
                raise Refusal("duplicate_tile", "The set has one {tile}, but it is here twice.", field=field, tile=tile)
            seen.add(tile)


def _check_every_seat(table: Table, entries: Sequence[object], field: str) -> None:
    if len(entries) != table.players:
        raise Refusal(
            "wrong_seat_count",
            "Give one entry for each of the {players} seats, not {count}.",
            field=field,
            players=table.players,
            count=len(entries),
        )


def _check_block_total(total: int, field: str) -> None:
    if total not in BLOCK_TOTALS:
        raise Refusal(
            "impossible_block_total",
            "A four-player block always leaves an even total, from 6 to 126, so {total} can't be right. Count again.",
            field=field,
            total=total,
        )


def _listed(seats: Iterable[int]) -> str:
    return ", ".join(map(str, seats))
