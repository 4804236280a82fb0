"""Each bot alone against the one before it, with two, three and four players. It plays each deal from every seat.

The `dominoes` package knows only pairs, so Tranca's engine is the referee here.
"""

import os
import statistics
from itertools import pairwise
from random import Random

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from matches.bots import BOTS, Bot, play_round
from matches.engine import EXPRESS, Sheet, Table, check_round

DEALS = 150


def margin(bot: Bot, rival: Bot, table: Table, deal: int) -> float:
    """The bot's points a round, less the mean of its rivals'."""
    total = 0.0
    for seat in table.seats:
        bots = [bot if other == seat else rival for other in table.seats]
        score = check_round(EXPRESS, table, play_round(Sheet(EXPRESS, table), bots, Random(deal))).score
        total += score.points if score.winner == seat else -score.points / (table.players - 1)
    return total / table.players


if __name__ == "__main__":
    for players in (2, 3, 4):
        for weaker, stronger in pairwise(BOTS):
            margins = [margin(BOTS[stronger], BOTS[weaker], Table(players, False), deal) for deal in range(DEALS)]
            mean, error = statistics.mean(margins), statistics.stdev(margins) / DEALS**0.5
            print(f"{players} players, {stronger} against {weaker}: {mean:+.1f} ± {error:.1f}", flush=True)
