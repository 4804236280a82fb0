"""Our brackets beside those of the npm package brackets-manager, which is run afresh each time.

Install it first: npm install --no-package-lock --prefix benchmarks/peers
"""

import json
import subprocess
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from league.formats.double_elimination import double_elimination
from league.formats.knockout import knockout
from league.formats.plan import Feed, Pairing, Section, Takes

pytestmark = pytest.mark.peers

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "peers" / "brackets.js"
SIZES = [*range(3, 66), 96, 128, 256]


def ask(kind, sizes, **settings):
    stages = [{"type": kind, "entrants": size, "settings": settings} for size in sizes]
    answer = subprocess.run(["node", SCRIPT], input=json.dumps(stages), stdout=subprocess.PIPE, text=True, check=True)
    return dict(zip(sizes, json.loads(answer.stdout), strict=True))


@pytest.fixture(scope="module")
def single():
    # The peer fails when it is asked for a third-place match between two entrants.
    return ask("single_elimination", [2]) | ask("single_elimination", SIZES, consolationFinal=True)


@pytest.fixture(scope="module")
def double():
    return ask("double_elimination", SIZES, grandFinal="double")


def seeds(size):
    return list(range(1, size + 1))


def their_first_round(matches):
    first = [match for match in matches if (match["group"], match["round"]) == (1, 1)]
    return [tuple(side and side["seed"] for side in match["sides"]) for match in first]


def our_first_round(plan):
    return [tuple(place for (place,) in pairing.sides) for pairing in plan if pairing.draw == 1]


def their_fixtures(matches):
    return Counter((match["group"], match["round"]) for match in matches if all(match["sides"]))


def sides_filled(plan):
    """For each pairing, how many of its two sides somebody will come to."""
    filled = []

    def comes(place):
        if isinstance(place, Feed):
            return filled[place.pairing] >= (1 if place.takes is Takes.WINNER else 2)
        return place is not None

    for pairing in plan:
        filled.append(sum(comes(place) for (place,) in pairing.sides))
    return filled


def our_fixtures(plan):
    """Counted by the peer's numbers for a bracket and a round."""

    def where(pairing):
        return {
            Section.KNOCKOUT: (1, pairing.draw),
            Section.THIRD_PLACE: (2, 1),
            Section.LOSERS: (2, pairing.draw - 1),
            Section.GRAND_FINAL: (3, 1),
            Section.DECIDER: (3, 2),
        }[pairing.section]

    return Counter(where(pairing) for pairing, filled in zip(plan, sides_filled(plan), strict=True) if filled == 2)


def their_plan(double, size):
    """The peer's two brackets as a plan. It leaves out where a bye comes from, so the drops are a full bracket's."""
    first_round = their_first_round(double[size])
    plan, index = [], {}
    for match in double[2 * len(first_round)]:
        group, round_, number = match["group"], match["round"], match["number"]
        if group == 3:
            continue
        if (group, round_) == (1, 1):
            places = first_round[number - 1]
        elif round_ == 1:
            places = [Feed(index[1, 1, side["from"]], Takes.LOSER) for side in match["sides"]]
        elif group == 2 and round_ % 2 == 0:
            dropped = index[1, round_ // 2 + 1, match["sides"][0]["from"]]
            places = [Feed(dropped, Takes.LOSER), Feed(index[2, round_ - 1, number])]
        else:
            places = [Feed(index[group, round_ - 1, 2 * number - back]) for back in (1, 0)]
        index[group, round_, number] = len(plan)
        section = Section.KNOCKOUT if group == 1 else Section.LOSERS
        plan.append(Pairing.of(*places, draw=round_ + group - 1, section=section))
    return plan


def expected_rematches(plan):
    """How many rematches to expect in each round of the losers' bracket, when every match is a toss of a coin."""
    goes_to = {place: index for index, pairing in enumerate(plan) for (place,) in pairing.sides}
    filled = sides_filled(plan)

    def run(feed, section):
        """The pairings ahead of an entrant in one bracket, each with the chance of getting that far."""
        ahead, chance = {}, Fraction(1)
        while feed in goes_to and plan[goes_to[feed]].section is section:
            ahead[goes_to[feed]] = chance
            chance /= filled[goes_to[feed]]
            feed = Feed(goes_to[feed])
        return ahead

    expected = Counter()
    for met, pairing in enumerate(plan):
        if pairing.section is Section.KNOCKOUT and filled[met] == 2:
            loser = run(Feed(met, Takes.LOSER), Section.LOSERS)
            for beaten_in, chance in run(Feed(met), Section.KNOCKOUT).items():
                winner = run(Feed(beaten_in, Takes.LOSER), Section.LOSERS)
                again = min(loser.keys() & winner.keys())
                expected[plan[again].draw - 1] += loser[again] * chance / 2 * winner[again]
    return expected


@pytest.mark.parametrize("size", [2, *SIZES])
def test_knockout_has_the_same_meetings_byes_and_fixtures_in_each_round(single, size):
    plan = knockout(seeds(size), third_place=True)
    assert our_first_round(plan) == their_first_round(single[size])
    assert our_fixtures(plan) == their_fixtures(single[size])


@pytest.mark.parametrize("size", SIZES)
def test_double_elimination_has_the_same_meetings_byes_and_fixtures_in_each_round(double, size):
    plan = double_elimination(seeds(size))
    assert our_first_round(plan) == their_first_round(double[size])
    assert our_fixtures(plan) == their_fixtures(double[size])


@pytest.mark.parametrize("size", SIZES)
def test_a_rematch_in_the_losers_bracket_is_possible_later_than_in_theirs_or_else_is_no_likelier(double, size):
    ours, theirs = expected_rematches(double_elimination(seeds(size))), expected_rematches(their_plan(double, size))
    earliest = min(theirs)
    assert min(ours) >= earliest
    assert ours[earliest] <= theirs[earliest]
