"""How a service says no. Forms show these beside a field, and the API answers 400 or 409."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.forms import BaseForm


class Refused(Exception):
    """What was asked can't be right."""

    def __init__(self, code: str, message: str, field: str | None = None):
        super().__init__(message)
        self.code = code
        self.message = message
        self.field = field

    def show_on(self, form: BaseForm) -> None:
        field = form.fields.get(self.field or "")
        beside = self.field if field and not field.widget.is_hidden else None
        form.add_error(beside, ValidationError(self.message, code=self.code))


class Conflict(Refused):
    """What was asked doesn't fit the present state."""


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        refused.show_on(form)


def cache_errors(*more: type[Exception]) -> tuple[type[Exception], ...]:
    """For an `except`, which calls it only once something has gone wrong. So a laptop never loads Redis's 9 MB."""
    from redis import RedisError

    return RedisError, OSError, *more
