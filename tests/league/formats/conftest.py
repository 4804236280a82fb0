from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from random import Random

import pytest

from league.formats.history import History
from league.formats.plan import Feed, Takes
from league.formats.verify import check_plan


class Event:
    """A tournament drawn in turn, with random results. It counts meetings for itself, apart from `History`."""

    def __init__(self, size, seed=0):
        self.random, self.history = Random(f"{size} {seed}"), History()
        self.present, self.away = self.random.sample(range(1, size + 1), size), []
        self.wins, self.byes, self.partnered, self.opposed = Counter(), Counter(), Counter(), Counter()

    @property
    def ranked(self):
        return sorted(self.present, key=lambda entrant: -self.wins[entrant])

    def come_and_go(self, fewest):
        if len(self.present) > fewest and self.random.random() < 0.3:
            self.away.append(self.present.pop(self.random.randrange(len(self.present))))
        elif self.away and self.random.random() < 0.3:
            self.present.append(self.away.pop(0))

    def times_partnered(self, one, other):
        return self.partnered[frozenset((one, other))]

    def times_opposed(self, one, other):
        return self.opposed[frozenset((one, other))]

    def is_fair(self, resting):
        """Whether nobody who plays has had fewer byes than somebody who rests."""
        playing = set(self.present) - set(resting)
        return all(self.byes[one] <= self.byes[other] for one in resting for other in playing)

    def play(self, plan):
        check_plan(plan, set(self.present))
        assert self.is_fair([pairing.entrants[0] for pairing in plan if len(pairing.sides) == 1])
        for pairing in plan:
            self.history.add(pairing.sides)
            self.wins.update(self.random.choice(pairing.sides))
            if len(pairing.sides) == 1:
                self.byes.update(pairing.entrants)
            for two in map(frozenset, combinations(pairing.entrants, 2)):
                together = any(two == set(side) for side in pairing.sides)
                (self.partnered if together else self.opposed)[two] += 1


@dataclass
class Played:
    """A bracket's matches as (pairing, winner, loser), without the byes, and whoever came out of its last pairing."""

    matches: list = field(default_factory=list)
    last_winner: int | None = None

    @property
    def losses(self):
        return Counter(loser for _, _, loser in self.matches)


def _play_bracket(plan, pick):
    played, came_out = Played(), {}
    for index, pairing in enumerate(plan):
        sides = [came_out.get(place) if isinstance(place, Feed) else place for (place,) in pairing.sides]
        here = [entrant for entrant in sides if entrant is not None]
        came_out[Feed(index)] = played.last_winner = pick(here) if here else None
        if len(here) == 2:
            [loser] = set(here) - {played.last_winner}
            came_out[Feed(index, Takes.LOSER)] = loser
            came_out[Feed(index, Takes.UNBEATEN_LOSER)] = loser if loser == sides[0] else None
            played.matches.append((pairing, played.last_winner, loser))
    return played


def _seatings(entrants, sizes):
    if not entrants:
        yield []
        return
    for size in set(sizes):
        free = list(sizes)
        free.remove(size)
        for mates in combinations(entrants[1:], size - 1):
            for others in _seatings([one for one in entrants[1:] if one not in mates], free):
                yield [(entrants[0], *mates), *others]


@pytest.fixture
def event():
    return Event


@pytest.fixture
def play_bracket():
    """`play_bracket(plan, pick)`, where `pick` chooses the winner from those present."""
    return _play_bracket


@pytest.fixture
def seatings():
    """`seatings(entrants, sizes)` gives every way to fill tables of those sizes."""
    return _seatings
