"""CPU time to check one report at each level, from JSON to JSON. The target is under 1 ms."""

import statistics
import time
from random import Random
from typing import Any

from matches.bots import BOTS, play_round
from matches.engine import EXPRESS, RoundReport, Sheet, Table, answer, check_round

ROUNDS = 2000
REPEATS = 5


def reports_at_each_level(seed: int) -> dict[str, dict[str, Any]]:
    played = play_round(Sheet(EXPRESS, Table()), [BOTS["random"]] * 4, Random(seed))
    checked = check_round(EXPRESS, Table(), played)
    assert checked.left
    out = next((seat for seat, hand in enumerate(checked.left, 1) if not hand), None)
    levels = {
        "points": RoundReport(winner=checked.score.winner, points=checked.score.points),
        "pips": RoundReport(opener=played.opener, pips=checked.pips, out=out),
        "tiles": RoundReport(opener=played.opener, left=checked.left),
        "moves": played,
    }
    return {level: report.as_json() for level, report in levels.items()}


def milliseconds(report: dict[str, Any]) -> float:
    start = time.process_time()
    for _ in range(REPEATS):
        assert answer(report)["ok"]
    return (time.process_time() - start) / REPEATS * 1000


if __name__ == "__main__":
    rounds = [reports_at_each_level(seed) for seed in range(ROUNDS)]
    print(f"{'level':8}{'median':>10}{'99th':>10}")
    for level in rounds[0]:
        times = [milliseconds(reports[level]) for reports in rounds]
        print(f"{level:8}{statistics.median(times):>7.3f} ms{statistics.quantiles(times, n=100)[-1]:>7.3f} ms")
