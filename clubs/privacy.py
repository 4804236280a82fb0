"""Who may know a hidden player's name. A request starts without it; commands and tasks know every name."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from django.db.models import Case, CharField, F, Q, Value, When
from django.db.models.functions import Cast, Concat, Trim
from django.utils.translation import gettext as _

OwnClub = Callable[[], int | None]
"""The id of the one club whose hidden players the reader may know, if there is one."""

_reader: ContextVar[OwnClub | None] = ContextVar("reader", default=None)


def concealing(*, but: OwnClub = lambda: None) -> AbstractContextManager[None]:
    return _reading_as(but)


def revealing() -> AbstractContextManager[None]:
    """For what only a club's own people can open."""
    return _reading_as(None)


@contextmanager
def _reading_as(reader: OwnClub | None) -> Iterator[None]:
    previous = _reader.set(reader)
    try:
        yield
    finally:
        _reader.reset(previous)


def may_know(club_id: int) -> bool:
    reader = _reader.get()
    return reader is None or reader() == club_id


def label(alias: int | str | None) -> str:
    return (_("Hidden player %(number)s") % {"number": alias or ""}).strip()


def concealed(path: str = "") -> Q:
    """The rows whose player, at the end of this lookup, the reader may not know."""
    reader, to = _reader.get(), f"{path}__" if path else ""
    if reader is None:
        return Q(pk__in=[])
    hidden, own = Q(**{f"{to}hidden": True}), reader()
    return hidden if own is None else hidden & ~Q(**{f"{to}club": own})


def shown_name(path: str) -> Case:
    """`str(player)` as a query expression, for `values_list` and `order_by`."""
    before, _number, after = label("{}").partition("{}")
    labelled = Trim(Concat(Value(before), Cast(f"{path}__alias", CharField()), Value(after)))
    return Case(When(concealed(path), then=labelled), default=F(f"{path}__name"), output_field=CharField())
