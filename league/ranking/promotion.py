"""Who goes up and who goes down when a season ends."""

from collections.abc import Collection, Sequence
from enum import StrEnum


class Zone(StrEnum):
    PROMOTION = "promotion"
    RELEGATION = "relegation"


def zones(table: Sequence[int], *, up: int, down: int, gone: Collection[int] = ()) -> dict[int, Zone]:
    """For a table from first to last. Whoever has left can't go up, and takes one of the places that go down."""
    staying = [entrant for entrant in table if entrant not in gone]
    dropping = max(down - (len(table) - len(staying)), 0)
    return dict.fromkeys(staying[::-1][:dropping], Zone.RELEGATION) | dict.fromkeys(staying[:up], Zone.PROMOTION)
