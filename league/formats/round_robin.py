"""Everybody meets everybody."""

from collections.abc import Iterator, Sequence

from .plan import Pairing, Plan


def round_robin(entrants: Sequence[int], *, legs: int = 1, group: int = 0) -> Plan:
    """Every draw at once. Sides are shared as evenly as they can be, and change over in the second leg."""
    draws = list(_circle(entrants)) if entrants else []
    return [
        Pairing.of(*(meeting[::-1] if leg % 2 else meeting), draw=leg * len(draws) + number, group=group)
        for leg in range(legs)
        for number, meetings in enumerate(draws, 1)
        for meeting in meetings
    ]


def _circle(entrants: Sequence[int]) -> Iterator[list[tuple[int, ...]]]:
    """An odd number stand in a ring, and those equally far from a turning pivot meet.

    The pivot has the bye, or meets the one entrant who was left out to make the number odd.
    """
    ring, outsider = (entrants, None) if len(entrants) % 2 else (entrants[:-1], entrants[-1])
    for pivot in range(len(ring)):
        meetings: list[tuple[int, ...]] = []
        for step in range(1, len(ring) // 2 + 1):
            ahead, behind = ring[(pivot + step) % len(ring)], ring[pivot - step]
            meetings.append((ahead, behind) if step % 2 else (behind, ahead))
        if outsider is None:
            yield [*meetings, (ring[pivot],)]
        else:
            yield [(outsider, ring[pivot]) if pivot % 2 else (ring[pivot], outsider), *meetings]
