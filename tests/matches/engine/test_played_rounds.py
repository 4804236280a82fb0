"""Never refuse a round that could have happened."""

import random
from dataclasses import replace

import dominoes
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matches.bots import BOTS, play_round
from matches.engine import PRESETS, RoundReport, Rules, Sheet, Table, answer, check_round, read_report
from matches.engine.rules import OPTIONS

TABLES = [Table(2, False), Table(3, False), Table(4, False), Table(4, True)]
RULES = st.sampled_from(list(PRESETS.values())) | st.builds(
    Rules, **{name: st.sampled_from(values) for name, values in OPTIONS.items()}
)


def at_every_level(played, checked):
    score, shared = checked.score, {"number": played.number, "opener": played.opener}
    out = next((seat for seat, hand in enumerate(checked.left, 1) if not hand), None)
    yield played
    yield replace(played, moves=tuple(move for move in played.moves if move), opener=None)
    yield RoundReport(left=checked.left, **shared)
    yield RoundReport(pips=checked.pips, out=out, **shared)
    yield RoundReport(winner=score.winner, points=score.points, ending=score.ending, **shared)


@settings(max_examples=400)
@given(RULES, st.sampled_from(TABLES), st.integers(0, 2**32))
def test_every_played_round_is_accepted_at_every_level_with_one_score(rules, table, seed):
    sheet, chance = Sheet(rules, table), random.Random(seed)
    while not sheet.is_over:
        played = play_round(sheet, chance.choices([BOTS["random"], BOTS["heaviest"]], k=table.players), chance)
        checked = sheet.check_next(played)
        for report in at_every_level(played, checked):
            score = sheet.check_next(read_report(report.as_json())).score
            assert replace(score, winning_seat=None) == replace(checked.score, winning_seat=None)
        sheet = sheet.add(played)
    assert sum(total >= rules.target for total in sheet.totals) == 1


@given(RULES, st.sampled_from(TABLES), st.integers(0, 2**32), st.integers(-9, 9).filter(bool))
def test_any_other_count_of_a_played_round_is_refused(rules, table, seed, slip):
    played = play_round(Sheet(rules, table), [BOTS["random"]] * 4, random.Random(seed))
    wrong = {**played.as_json(), "points": check_round(rules, table, played).score.points + slip}
    said = answer({**wrong, "rules": rules.as_json(), "players": table.players, "pairs": table.pairs})
    assert said["errors"][0]["code"] == "points_mismatch"


@pytest.mark.parametrize("seed", range(4))
def test_federation_scores_agree_with_the_dominoes_package(seed):
    random.seed(seed)
    endings = set()
    for _ in range(250):
        game = dominoes.Game.new(starting_player=(opener := random.randrange(4)))
        deal, moves = [[f"{tile.first}-{tile.second}" for tile in hand] for hand in game.hands], []
        while game.result is None:
            tile, left = random.choice(game.valid_moves)
            end = (game.board.left_end() if left else game.board.right_end()) if len(game.board) else tile.first
            moves.append(f"{end}-{tile.first + tile.second - end}")
            game.make_move(tile, left)
        points = game.result.points
        theirs = {
            "ok": True,
            "winner": None if not points else 1 if points > 0 else 2,
            "points": abs(points),
            "ending": "domino" if game.result.won else "blocked",
        }
        left = [[f"{tile.first}-{tile.second}" for tile in hand] for hand in game.hands]
        for evidence in ({"deal": deal, "moves": moves}, {"left": left}):
            ours = answer({"rules": "federation", "opener": opener + 1, **evidence})
            assert {name: ours.get(name) for name in theirs} == theirs
        endings.add(theirs["ending"])
    assert endings == {"domino", "blocked"}
