"""Why a round went as it did, in a sentence."""

from .checking import CheckedRound
from .notices import Notice
from .rules import BlockCompares, Rules
from .scoring import Ending
from .table import Table


def explain(rules: Rules, table: Table, checked: CheckedRound) -> Notice | None:
    """The reason for a block's result. A round in which somebody went out needs none."""
    if checked.pips is None or checked.score.ending is not Ending.BLOCKED:
        return None
    by_hand = table.pairs and rules.block_compares is BlockCompares.LOWEST_HAND
    hands = [[checked.pips[seat - 1] for seat in table.seats_of(side)] for side in table.sides]
    lowest, next_lowest = sorted(min(pips) if by_hand else sum(pips) for pips in hands)[:2]
    if lowest < next_lowest:
        code, sentence = "lowest_count", "Blocked, {lowest} to {next}: the lowest count wins."
        if by_hand:
            code, sentence = "lowest_hand", "Blocked, {lowest} to {next}: the pair with the lowest hand wins."
    elif checked.score.winner is None:
        code, sentence = "tie_unscored", "Blocked, {lowest} to {next}: nobody scores."
    elif checked.opener is None or table.side_of(checked.opener) != checked.score.winner:
        code, sentence = "tie_to_nearest", "Blocked, {lowest} to {next}: the nearest to the opener wins."
    elif table.pairs:
        code, sentence = "tie_to_openers", "Blocked, {lowest} to {next}: the opener's pair wins."
    else:
        code, sentence = "tie_to_opener", "Blocked, {lowest} to {next}: the opener wins."
    return Notice(code, sentence, lowest=lowest, next=next_lowest)
