import pytest

from league.formats.plan import Feed, Pairing, Takes
from league.formats.verify import BadPlan, check_plan

of = Pairing.of
SEMIS = [of(1, 4), of(2, 3)]

BAD = {
    "nobody is drawn": [],
    "somebody is left out": [of(1, 2), of(3)],
    "a stranger is drawn": [*SEMIS, of(5)],
    "a stranger joins later": [*SEMIS, of(1, 5, draw=2)],
    "somebody misses the first draw": [of(1, 2), of(3, 4, draw=2)],
    "somebody is at two tables": [*SEMIS, of(1, 2)],
    "somebody meets themselves": [of(1, 1), of(2, 3), of(4)],
    "somebody plays and has a bye": [*SEMIS, of(4)],
    "two play against one": [Pairing(((1, 2), (3,))), of(4)],
    "a side is empty": [Pairing(((1,), ())), of(2, 3), of(4)],
    "a fixture has no sides": [*SEMIS, of()],
    "a winner goes two ways": [*SEMIS, of(Feed(0), Feed(1), draw=2), of(Feed(0), None, draw=2)],
    "a loser goes two ways": [*SEMIS, of(Feed(0, Takes.LOSER), Feed(0, Takes.UNBEATEN_LOSER), draw=2)],
    "a result is used in its own draw": [*SEMIS, of(Feed(0), Feed(1))],
    "a fixture feeds itself": [*SEMIS, of(Feed(0), Feed(2), draw=2)],
    "a source is past the end": [*SEMIS, of(Feed(0), Feed(9), draw=2)],
    "a source is before the start": [*SEMIS, of(Feed(0), Feed(-3), draw=2)],
}


@pytest.mark.parametrize("fault", BAD)
def test_a_plan_is_rejected_when(fault):
    with pytest.raises(BadPlan):
        check_plan(BAD[fault], {1, 2, 3, 4})


def test_winners_and_losers_may_each_go_on():
    third = of(Feed(0, Takes.LOSER), Feed(1, Takes.LOSER), draw=2)
    check_plan([*SEMIS, of(Feed(0), Feed(1), draw=2), third], {1, 2, 3, 4})
