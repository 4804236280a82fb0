"""Single elimination."""

from collections.abc import Sequence

from .plan import Feed, Pairing, Place, Plan, Section, Takes


def knockout(entrants: Sequence[int], *, third_place: bool = False) -> Plan:
    """A whole bracket, for entrants in seed order. The top seeds get the byes."""
    return bracket(seeded(entrants), third_place=third_place)


def seeded(entrants: Sequence[int]) -> list[int | None]:
    """The lines of a bracket from the top: 1 meets the last seed, and can meet 2 only in the final."""
    seeds = [0]
    while len(seeds) < max(len(entrants), 2):
        seeds = [seed for better in seeds for seed in (better, 2 * len(seeds) - 1 - better)]
    return [entrants[seed] if seed < len(entrants) else None for seed in seeds]


def bracket(lines: Sequence[int | None], *, third_place: bool = False) -> Plan:
    """Neighbouring lines meet, and then their winners do. The number of lines is a power of two."""
    plan: Plan = []
    places: list[Place] = list(lines)
    while len(places) > 1:
        draw, first = plan[-1].draw + 1 if plan else 1, len(plan)
        for one, other in zip(places[::2], places[1::2], strict=True):
            plan.append(Pairing.of(one, other, draw=draw, section=Section.KNOCKOUT))
        places = [Feed(index) for index in range(first, len(plan))]
    if third_place and sum(line is not None for line in lines) >= 4:
        losers = [Feed(len(plan) - 3, Takes.LOSER), Feed(len(plan) - 2, Takes.LOSER)]
        plan.append(Pairing.of(*losers, draw=plan[-1].draw, section=Section.THIRD_PLACE))
    return plan
