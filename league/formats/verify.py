"""A check on any format's answer that shares none of its code."""

from collections import Counter

from .plan import Feed, Plan, Takes


class BadPlan(Exception):
    """A fault in a format. The plan must not be stored."""


def check_plan(plan: Plan, entrants: set[int]) -> None:
    """Everybody is in the first draw, nobody is in any draw twice, and each feed is used once, after its source."""
    drawn = Counter((pairing.draw, entrant) for pairing in plan for entrant in pairing.entrants)
    if {entrant for draw, entrant in drawn if draw == 1} != entrants or {entrant for _, entrant in drawn} != entrants:
        raise BadPlan("The plan doesn't seat the entrants that it was given.")
    if any(times > 1 for times in drawn.values()):
        raise BadPlan("The plan seats somebody twice in one draw.")
    if any({len(side) for side in pairing.sides} not in ({1}, {2}) for pairing in plan):
        raise BadPlan("The plan has a fixture whose sides are empty or unequal.")
    feeds = [
        (place, pairing.draw) for pairing in plan for side in pairing.sides for place in side if isinstance(place, Feed)
    ]
    if any(feed.pairing not in range(len(plan)) or plan[feed.pairing].draw >= draw for feed, draw in feeds):
        raise BadPlan("The plan uses a result before it can be known.")
    if len({(feed.pairing, feed.takes is Takes.WINNER) for feed, _ in feeds}) < len(feeds):
        raise BadPlan("The plan uses a result twice.")
