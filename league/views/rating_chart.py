"""A rating over time, as the coordinates of a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from league.ranking.ratings import Strength

LEFT, RIGHT, TOP, BOTTOM = 36, 352, 10, 150
MOST_POINTS = 100


@dataclass(frozen=True)
class RatingChart:
    line: str
    """As an SVG polyline takes its points."""
    band: str
    """One standard deviation each way, as a polygon."""
    levels: list[tuple[int, int]]
    """A round rating, and its y."""
    last_y: str
    since: datetime

    @classmethod
    def of(cls, history: Sequence[tuple[datetime, Strength]], now: Strength) -> "RatingChart":
        """Matches are spaced evenly, so a summer's break takes no room. The line ends at the present rating."""
        shown = [strength for _played_at, strength in history[:: math.ceil(len(history) / MOST_POINTS)]]
        shown += [now] if len(shown) == 1 or shown[-1] != now else []
        low = min(one.rating - one.uncertainty for one in shown)
        high = max(one.rating + one.uncertainty for one in shown)
        step = 100 * math.ceil((high - low) / 500)
        low, high = step * math.floor(low / step), step * math.ceil(high / step)

        def y(rating: float) -> float:
            return BOTTOM - (BOTTOM - TOP) * (rating - low) / (high - low)

        def path(deviations: int) -> list[str]:
            gap = (RIGHT - LEFT) / (len(shown) - 1)
            ratings = (one.rating + deviations * one.uncertainty for one in shown)
            return [f"{LEFT + gap * index:.1f},{y(rating):.1f}" for index, rating in enumerate(ratings)]

        levels = [(level, round(y(level))) for level in range(low, high + 1, step)]
        return cls(" ".join(path(0)), " ".join(path(1) + path(-1)[::-1]), levels, f"{y(now.rating):.1f}", history[0][0])
