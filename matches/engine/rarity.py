"""Scores that are possible but rare enough to ask "are you sure?"."""

from .notices import Notice
from .rules import PairScores, Rules
from .scoring import Score
from .table import Table

# At most 1 simulated round in 200 scores below each range, and at most 1 in 200 above it.
# benchmarks/usual_scores.py works them out.
_USUAL_ALONE = {2: range(41), 3: range(2, 60), 4: range(5, 75)}
_USUAL_IN_PAIRS = {PairScores.ALL_PIPS: range(5, 87), PairScores.OPPONENTS_PIPS: range(2, 53)}


def usual_points(rules: Rules, table: Table) -> range:
    return _USUAL_IN_PAIRS[rules.pair_scores] if table.pairs else _USUAL_ALONE[table.players]


def warnings_about(rules: Rules, table: Table, score: Score) -> tuple[Notice, ...]:
    usual = usual_points(rules, table)
    if score.winner is None or score.points in usual:
        return ()
    return (
        Notice(
            "rare_score",
            "A score of {points} is possible but rare: nearly all rounds give from {least} to {most}.",
            field="points",
            points=score.points,
            least=usual[0],
            most=usual[-1],
        ),
    )
