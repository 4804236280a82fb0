"""Groups, and the playoff that follows them."""

from collections.abc import Sequence
from random import Random

from .knockout import seeded
from .plan import Plan
from .round_robin import round_robin

Qualifier = tuple[int, int]
"""A group and a place in it, both from 1."""

SWAPS_A_QUALIFIER = 200


def snake(entrants: Sequence[int], groups: int) -> list[list[int]]:
    """Deal seeds 1, 2, 3 … across the groups and then back again, so that the groups are equally strong."""
    dealt: list[list[int]] = [[] for _ in range(groups)]
    for index, entrant in enumerate(entrants):
        row, column = divmod(index, groups)
        dealt[-1 - column if row % 2 else column].append(entrant)
    return dealt


def group_stage(entrants: Sequence[int], groups: int, *, legs: int = 1) -> Plan:
    plans = (round_robin(members, legs=legs, group=group) for group, members in enumerate(snake(entrants, groups), 1))
    return sorted((pairing for plan in plans for pairing in plan), key=lambda pairing: pairing.draw)


def playoff_order(qualifiers: Sequence[Qualifier]) -> list[Qualifier]:
    """The qualifiers as a knockout's seeds: group winners first, then runners-up, and so on.

    Those with the same place are ordered so that two from one group meet again as late as possible.
    """
    order = sorted(qualifiers, key=lambda qualifier: qualifier[::-1])
    lines = seeded(range(len(order)))
    line_of = {qualifier: lines.index(seed) for seed, qualifier in enumerate(order)}
    rounds, random = len(lines).bit_length(), Random(0)
    mates = {one: [other for other in order if other[0] == one[0] and other != one] for one in order}
    rivals = {one: [other for other in order if other[1] == one[1] and other != one] for one in order}

    def earliness(*moved: Qualifier) -> int:
        """One meeting in any round outweighs all that could come later."""
        meetings = ((line_of[one] ^ line_of[mate]).bit_length() for one in moved for mate in mates[one])
        return sum(1 << 16 * (rounds - meeting) for meeting in meetings)

    movable = [one for one in order if one[1] > 1 and rivals[one]]
    for _ in range(SWAPS_A_QUALIFIER * len(movable)):
        one = random.choice(movable)
        other = random.choice(rivals[one])
        before = earliness(one, other)
        line_of[one], line_of[other] = line_of[other], line_of[one]
        if earliness(one, other) > before:
            line_of[one], line_of[other] = line_of[other], line_of[one]
    return sorted(order, key=lambda qualifier: lines[line_of[qualifier]] or 0)
