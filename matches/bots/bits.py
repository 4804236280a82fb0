"""Sets of tiles as 64-bit words, so that NumPy can handle thousands of hands at once.

A word has one bit for each move, at 8 * touching + free. So a tile sets two bits, a double sets one, and byte n holds
the moves that fit an open n.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from matches.engine import FULL_SET, Tile
from matches.engine.tiles import NUMBERS

Bits = NDArray[np.int64]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

CLOSED = 7
"""An end that no tile fits."""


def bits_of(tiles: Iterable[Tile]) -> int:
    return sum(1 << 8 * high + low | 1 << 8 * low + high for high, low in tiles)


def _one_bit_each(tiles: Iterable[Tile]) -> int:
    return sum(1 << 8 * high + low for high, low in tiles)


EVERY_TILE = bits_of(FULL_SET)
HIGH_END_FIRST = _one_bit_each(FULL_SET)
DOUBLES = bits_of(tile for tile in FULL_SET if tile.is_double)
TILE = np.array([bits_of([Tile.of(*divmod(bit, 8))]) for bit in range(8 * len(NUMBERS))])
"""The tile of each move, by the move's bit."""
SUIT = np.array([bits_of(tile for tile in FULL_SET if number in tile) for number in range(CLOSED + 1)])
"""The tiles that show each number."""
FITTING = np.array([0x7F << 8 * number for number in NUMBERS] + [0])
"""The moves that fit each open end."""
_PIP_DIGITS = {digit: _one_bit_each(tile for tile in FULL_SET if tile.pips & digit) for digit in (1, 2, 4, 8)}


def count(bits: Bits) -> NDArray[np.uint8]:
    return np.bitwise_count(bits.view(np.uint64))


def tiles_in(hands: Bits) -> NDArray[np.uint8]:
    return count(hands & HIGH_END_FIRST)


def pips_in(hands: Bits) -> Ints:
    ones, twos, fours, eights = (digit * count(hands & tiles) for digit, tiles in _PIP_DIGITS.items())
    return (ones + twos + fours + eights).astype(np.int64)


def suits_in(hands: Bits) -> NDArray[np.uint8]:
    """How many different numbers each hand shows."""
    for shift in (32, 16, 8):
        hands = hands | hands >> shift
    return count(hands & 0x7F)


def places(bits: Ints, size: int) -> tuple[Ints, Ints]:
    """The index and the place of every set bit, in words of so many bytes."""
    flags = np.unpackbits(bits.astype(f"<u{size}").view(np.uint8), bitorder="little")
    found = np.flatnonzero(flags.view(np.bool_))
    return found >> size.bit_length() + 2, found & 8 * size - 1
