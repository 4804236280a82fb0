"""The history of changes. A service notes what it did in the transaction that did it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from clubs.actors import Actor, ActorKind
from clubs.models import Change
from clubs.prepared import insert

NAMES_LISTED = 20
OPERATOR = Actor(ActorKind.ORGANISER, "Tranca")
"""The author of what a command or a task does."""

_who: ContextVar[Callable[[], Actor | None]] = ContextVar("who", default=lambda: None)


@contextmanager
def acting_as(who: Callable[[], Actor | None]) -> Iterator[None]:
    """Set once for a request, so that a service whose rules don't depend on its caller needn't be told who that is."""
    previous = _who.set(who)
    try:
        yield
    finally:
        _who.reset(previous)


def note(
    club_id: int,
    sentence: str,
    *,
    by: Actor | None = None,
    reason: str = "",
    group: int | None = None,
    match: int | None = None,
    **values: str | int,
) -> None:
    change = Change(club_id=club_id, sentence=sentence, values=values, reason=reason, group_id=group, match_id=match)
    insert(change.signed(by or _who.get()() or OPERATOR))


def listed(things: Sequence[object]) -> str:
    more = f" (+{len(things) - NAMES_LISTED})" if len(things) > NAMES_LISTED else ""
    return ", ".join(map(str, things[:NAMES_LISTED])) + more
