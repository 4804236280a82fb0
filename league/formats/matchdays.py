"""A season's calendar: its dates, who is at home on each, and how teams share a venue."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count
from random import Random

from .plan import Plan
from .round_robin import round_robin

TRIES = 20_000


def matchdays(first: date, weekday: int, skipped: Collection[date]) -> Iterator[date]:
    """Every week from the first such weekday on or after `first`. Monday is 0."""
    start = first + timedelta(days=(weekday - first.weekday()) % 7)
    return (day for weeks in count() if (day := start + timedelta(weeks=weeks)) not in skipped)


def home_and_away(entrants: Sequence[int], *, legs: int) -> Plan:
    """A round robin in which side 1 is at home.

    The second half starts with the return of the second matchday, and ends with that of the first. Repeating the
    first half in order would put some at home three times running.
    """
    plan = round_robin(entrants)
    draws = max(pairing.draw for pairing in plan)
    returns = [replace(one, sides=one.sides[::-1], draw=draws + 1 + (one.draw - 2) % draws) for one in plan]
    return sorted(plan + returns * (legs - 1), key=lambda pairing: pairing.draw)


def home_draws(plan: Plan) -> dict[int, set[int]]:
    """The draws in which each entrant is at home."""
    at_home: dict[int, set[int]] = {entrant: set() for pairing in plan for entrant in pairing.entrants}
    for pairing in plan:
        if len(pairing.entrants) > 1:
            at_home[pairing.entrants[0]].add(pairing.draw)
    return at_home


@dataclass(frozen=True)
class Division:
    entrants: Sequence[int]
    legs: int


def share_venues(
    divisions: Sequence[Division], venues: Mapping[int, str], settled: Mapping[int, Collection[int]], seed: int
) -> list[list[int]]:
    """An order for each division, for `home_and_away`, with as few clashes as a bounded search finds.

    `settled` has the home draws of entrants in divisions that are drawn already. Each place in an order has its own
    home nights, so entrants change places until those of one venue have none in common.
    """
    nights = {entrant: set(draws) for entrant, draws in settled.items()}
    orders = [list(division.entrants) for division in divisions]
    for division in divisions:
        nights |= home_draws(home_and_away(division.entrants, legs=division.legs))
    sharing = defaultdict(list)
    for entrant in nights:
        sharing[venues.get(entrant)].append(entrant)

    def clashes(entrant: int) -> int:
        others = sharing[venues[entrant]] if venues.get(entrant) else ()
        return sum(len(nights[entrant] & nights[other]) for other in others if other != entrant)

    def swap(order: list[int], one: int, other: int) -> None:
        nights[one], nights[other] = nights[other], nights[one]
        here, there = order.index(one), order.index(other)
        order[here], order[there] = other, one

    movable = [(order, one) for order in orders for one in order if venues.get(one) and len(sharing[venues[one]]) > 1]
    random, total = Random(seed), sum(map(clashes, nights)) // 2
    fewest, best = total, [list(order) for order in orders]
    for _ in range(TRIES):
        if not (fewest and movable):
            break
        order, one = random.choice(movable)
        other, before = random.choice(order), clashes(one)
        before += clashes(other)
        swap(order, one, other)
        worse = clashes(one) + clashes(other) - before
        # A step back now and then, or the search would stop at the first arrangement that no one swap improves.
        if worse > 0 and random.random() > 0.3**worse:
            swap(order, one, other)
        elif (total := total + worse) < fewest:
            fewest, best = total, [list(order) for order in orders]
    return best
