from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext

from clubs.errors import Conflict, Refused
from matches.engine import OutOfStep, Refusal


@contextmanager
def engine_refusals() -> Iterator[None]:
    """Pass the engine's refusals on as a service's, in the reader's language."""
    try:
        yield
    except Refusal as refusal:
        kind = Conflict if isinstance(refusal, OutOfStep) else Refused
        raise kind(refusal.code, refusal.message(gettext), refusal.field) from refusal
