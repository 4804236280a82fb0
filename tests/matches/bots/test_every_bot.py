from random import Random

import numpy as np
import pytest

from matches.bots import BOTS, View, play_round
from matches.bots.hidden import HiddenTiles
from matches.engine import EXPRESS, Sheet


@pytest.mark.parametrize("name", BOTS)
def test_bot_plays_legal_rounds_at_every_table(name, rules, table):
    random, sheet = Random(1), Sheet(rules, table)
    bots = [BOTS[name], BOTS["random"], BOTS["heaviest"], BOTS["random"]]
    while len(sheet.entries) < 2 and not sheet.is_over:
        sheet = sheet.add(play_round(sheet, bots, random))  # The sheet replays every move.
    assert sheet.entries


@pytest.mark.parametrize("name", BOTS)
def test_hidden_tiles_change_and_the_move_does_not(name, table, random_round, replayed):
    score = (0,) * len(table.sides)
    choices = [position for seed in (2, 3) for position in random_round(seed)[:8] if len(position.legal_moves()) > 1]
    assert len(choices) >= 4
    for position in choices[::2]:
        view = View.of(position, EXPRESS, score)
        other = replayed(position, HiddenTiles(view).deals(1, np.random.default_rng(0))[:, 0])
        assert other.hands != position.hands
        assert BOTS[name](view, Random(0)) == BOTS[name](View.of(other, EXPRESS, score), Random(0))
