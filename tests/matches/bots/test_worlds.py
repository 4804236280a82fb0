"""The bots' fast copy of the game, held to the engine."""

from dataclasses import replace

import numpy as np

from matches.bots.bits import bits_of
from matches.bots.payoff import points_won
from matches.bots.worlds import Worlds
from matches.engine import FULL_SET, Move, Tile
from matches.engine.scoring import score_pips
from matches.engine.tiles import pips_in


def worlds_of(table, opener, deals):
    return Worlds.dealt(table, opener - 1, np.array([[bits_of(hand) for hand in hands] for hands in deals]).T)


def test_moves_and_endings_are_the_engines(table, random_round):
    for seed in range(20):
        positions = random_round(seed)
        worlds = worlds_of(table, positions[0].opener, [positions[0].hands])
        for position, turn in zip(positions, positions[-1].turns, strict=False):
            options = worlds.options()
            unforced = replace(position, must_lead=None)
            assert sorted(map(Move, options.touching, options.free)) == sorted(unforced.legal_moves())
            assert not worlds.are_over
            worlds.follow(turn)
        assert worlds.are_over


def test_scores_are_the_engines(rules, table):
    chance = np.random.default_rng(0)
    light = [tile for tile in FULL_SET if tile.pips <= 4]  # So that many blocks are tied.
    deals = [[[Tile(*tile)] for tile in chance.permutation(light)[: table.players].tolist()] for _ in range(200)]
    for count, hands in enumerate(deals[:80]):
        hands[count % table.players] = []
    for opener in table.seats:
        won = points_won(worlds_of(table, opener, deals), rules, opener - 1)
        for hands, points in zip(deals, won.T.tolist(), strict=True):
            out = hands.index([]) + 1 if [] in hands else None
            score = score_pips(rules, table, [pips_in(hand) for hand in hands], out=out, opener=opener)
            assert points == [score.points * (side == score.winner) for side in table.sides]
