"""The double-six set."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .notices import Refusal, quoted

NUMBERS = range(7)
HAND_SIZE = 7

_WRITTEN = re.compile(r"\s*(\d)\s*[-|:\N{EN DASH}]?\s*(\d)\s*")


class Tile(NamedTuple):
    high: int
    low: int

    @classmethod
    def of(cls, one: int, other: int) -> "Tile":
        return cls(one, other) if one >= other else cls(other, one)

    @property
    def pips(self) -> int:
        return self.high + self.low

    @property
    def is_double(self) -> bool:
        return self.high == self.low

    def __str__(self) -> str:
        return f"{self.high}-{self.low}"


class Move(NamedTuple):
    """A tile as it is laid: one number touches the line, and the other becomes an open end."""

    touching: int
    free: int

    @property
    def tile(self) -> Tile:
        return Tile.of(*self)

    def __str__(self) -> str:
        return f"{self.touching}-{self.free}"


Hand = tuple[Tile, ...]

FULL_SET = tuple(Tile(high, low) for high in NUMBERS for low in range(high + 1))
DOUBLE_SIX = Tile(6, 6)
_USUAL_SPELLINGS = {f"{one}-{other}": Move(one, other) for one in NUMBERS for other in NUMBERS}
_PIPS_ASCENDING = sorted(tile.pips for tile in FULL_SET)


def pips_in(tiles: Iterable[Tile]) -> int:
    return sum(tile.pips for tile in tiles)


def fewest_pips(tiles: int) -> int:
    """The pips on the lightest so many tiles of the set."""
    return sum(_PIPS_ASCENDING[:tiles])


def most_pips(tiles: int) -> int:
    """The pips on the heaviest so many tiles of the set."""
    return sum(_PIPS_ASCENDING[len(FULL_SET) - tiles :])


def read_move(value: object, field: str = "moves") -> Move:
    """Read 6-3, 6|3, 6:3 or 63, in the digits of any script, keeping the order of the numbers."""
    if isinstance(value, str) and value in _USUAL_SPELLINGS:
        return _USUAL_SPELLINGS[value]
    written = _WRITTEN.fullmatch(value) if isinstance(value, str) else None
    if not written:
        raise Refusal(
            "unreadable_tile", "Can't read {value} as a tile: write it like 6-3.", field=field, value=quoted(value)
        )
    move = Move(int(written[1]), int(written[2]))
    if max(move) not in NUMBERS:
        raise Refusal("no_such_tile", "There is no {tile} tile: the numbers go from 0 to 6.", field=field, tile=move)
    return move


def read_tile(value: object, field: str = "tile") -> Tile:
    return read_move(value, field).tile


def split_tiles(text: str) -> list[str]:
    """Cut a typed hand, such as "6-3, 5 | 5  41", into its tiles."""
    return re.findall(r"[^\s,;]+", re.sub(r"\s*([-|:\N{EN DASH}])\s*", r"\1", text))
