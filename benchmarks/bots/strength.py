"""How much one pair of bots beats another by, over duplicate deals, with the `dominoes` package as referee.

python benchmarks/bots/strength.py master bota_gorda --deals 2000
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import dominoes
from dominoes.players import bota_gorda, probabilistic_alphabeta

from matches.bots import BOTS, Bot, View
from matches.engine import EXPRESS, Move, Table, Tile, Turn

Player = Callable[[dominoes.Game], None]
"""The package's idea of a player: it puts its choice first in the game's `valid_moves`."""

_search = probabilistic_alphabeta(start_move=8, sample_size=16, player=bota_gorda)


def alphabeta(game: dominoes.Game) -> None:
    bota_gorda(game)
    _search(game)


def as_player(bot: Bot) -> Player:
    def play(game: dominoes.Game) -> None:
        offered = {as_move(game.board, *move): move for move in game.valid_moves}
        hand = tuple(sorted((Tile.of(*domino) for domino in game.hands[game.turn]), reverse=True))
        view = View(EXPRESS, Table(), (0, 0), game.starting_player + 1, turns_of(game), hand, tuple(sorted(offered)))
        game.valid_moves = (offered[bot(view, random.Random(random.getrandbits(64)))],)

    return play


def as_move(board: dominoes.Board, domino: dominoes.Domino, left: bool) -> Move:
    touching = max(domino) if not board else board.left_end() if left else board.right_end()
    return Move(touching, sum(domino) - touching)


def turns_of(game: dominoes.Game) -> tuple[Turn, ...]:
    board, turns = dominoes.SkinnyBoard(), []
    for move in game.moves:
        turns.append(move and as_move(board, *move))
        if move:
            board.add(*move)
    return tuple(turns)


PLAYERS = {name: as_player(bot) for name, bot in BOTS.items()} | {"bota_gorda": bota_gorda, "alphabeta": alphabeta}


@dataclass
class Pair:
    player: Player
    moves: int = 0
    seconds: float = 0

    def move(self, game: dominoes.Game) -> None:
        start = time.process_time()
        self.player(game)
        self.seconds += time.process_time() - start
        self.moves += 1
        game.make_move(*game.valid_moves[0])


def play(deal: int, first: Pair, second: Pair) -> tuple[int, int]:
    """The first pair's points less the second's: by Express rules, and as the referee gives them."""
    random.seed(deal)  # The package deals and samples from the global generator.
    game = dominoes.Game.new(starting_player=deal % 4)
    while game.result is None:
        (second if game.turn % 2 else first).move(game)
    if game.result.points or game.result.won:
        return game.result.points, game.result.points
    # The package scores a tied block as 0. Express gives all the pips to the opener's pair.
    return (-1) ** game.starting_player * sum(sum(domino) for hand in game.hands for domino in hand), 0


def mean_and_error(margins: list[float]) -> str:
    return f"{statistics.mean(margins):+.2f} ± {statistics.stdev(margins) / len(margins) ** 0.5:.2f}"


def compare(player: Player, opponent: Player, deals: range) -> None:
    ours, theirs = Pair(player), Pair(opponent)
    express, refereed, ties = [], [], 0
    for deal in deals:
        there, back = play(deal, ours, theirs), play(deal, theirs, ours)
        express.append((there[0] - back[0]) / 2)
        refereed.append((there[1] - back[1]) / 2)
        ties += (there[0] != there[1]) + (back[0] != back[1])
    print(f"points a round: {mean_and_error(express)} over {len(deals)} deals")
    print(f"with the {ties} tied blocks as 0: {mean_and_error(refereed)}")
    print("CPU time a move: {:.2f} ms against {:.2f} ms".format(*(1000 * p.seconds / p.moves for p in (ours, theirs))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("player", choices=PLAYERS)
    parser.add_argument("opponent", choices=PLAYERS)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first deal's seed; tune from 1000000 up")
    asked = parser.parse_args()
    compare(PLAYERS[asked.player], PLAYERS[asked.opponent], range(asked.first, asked.first + asked.deals))
