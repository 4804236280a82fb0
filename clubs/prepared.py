"""Queries that run for every round and every poll."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet

Row = TypeVar("Row")

_MARKS = {int: 2**62 + 66, str: "\x01the value\x01"}


class Prepared(Generic[Row]):
    """A queryset with one value in it. Its SQL is built once, which is three quarters of what a small query costs.

    Nothing else in it may vary: not the time, nor the language, nor who is reading. It can't prefetch.
    """

    def __init__(self, build: Callable[[Any], QuerySet[Any, Row]]):
        self._build, self._own = build, threading.local()  # A compiler belongs to its thread's connection.

    def __call__(self, value: int | str) -> list[Row]:
        own, mark = self._own, _MARKS[type(value)]
        if not hasattr(own, "rows"):
            rows: Any = self._build(mark)
            compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
            sql, params = compiler.as_sql()
            assert mark in params, "The value has to reach the database as it is."
            compiler.as_sql = lambda: (sql, [own.value if param == mark else param for param in params])
            converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
            compiler.get_converters = lambda columns: converters
            rows.query.get_compiler = lambda *args, **kwargs: compiler
            own.rows = rows
        own.value = value
        return list(own.rows._iterable_class(own.rows))

    def first(self, value: int | str) -> Row | None:
        return next(iter(self(value)), None)
