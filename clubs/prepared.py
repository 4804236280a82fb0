"""Queries that run for every round and every poll."""

import threading
from collections.abc import Callable
from enum import Enum
from itertools import count
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet

Row = TypeVar("Row")

MOST_LISTED = 4
_FIRST_MARK = 31_066
"""It has to fit the smallest integer column, and be no constant of any query."""


class Prepared(Generic[Row]):
    """A function that gives a queryset. Its SQL is built once, which is three quarters of what a small query costs.

    Numbers, text and short lists of numbers have to reach the database as they are. Each choice of flags, enums and
    None gets SQL of its own. With any other argument the queryset is built afresh. Nothing else in it may vary: not
    the time, nor the language, nor who is reading. It can't use `prefetch_related`.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]):
        self._build, self._own = build, threading.local()  # A compiler belongs to its thread's connection.

    def __call__(self, *args: Any, **kwargs: Any) -> list[Row]:
        values: list[int | str] = []
        shapes = tuple(_shape(one, values) for one in (*args, *kwargs.values()))
        if ... in shapes:
            return list(self._build(*args, **kwargs))
        known, key = vars(self._own), (*kwargs, shapes)
        if key not in known:
            marks = count(_FIRST_MARK)
            marked = [_marked(shape, marks.__next__) for shape in shapes]
            rows = self._build(*marked[: len(args)], **dict(zip(kwargs, marked[len(args) :], strict=True)))
            known[key] = _Compiled(rows, len(values))  # type: ignore[index]
        return known[key].run(values)  # type: ignore[index]

    def first(self, *args: Any, **kwargs: Any) -> Row | None:
        return next(iter(self(*args, **kwargs)), None)

    def prefetch(self, row: Model, relation: str) -> None:
        """Let `row.relation.all()` give what this gives for the row's id."""
        held = getattr(row, relation).get_queryset()
        held._result_cache, held._prefetch_done = self(row.pk), True
        vars(row).setdefault("_prefetched_objects_cache", {})[relation] = held


def _shape(argument: Any, values: list[int | str]) -> Any:
    """What the SQL depends on, or `...` if it can't be kept. The rest goes into `values`."""
    kind = type(argument)
    if kind is str or _is_number(argument):
        values.append(argument)
        return kind
    if argument is None or kind is bool or isinstance(argument, Enum):
        return (kind, argument)
    if kind in (list, set, tuple) and 0 < len(argument) <= MOST_LISTED and all(map(_is_number, argument)):
        values += argument
        return len(argument)
    return ...


def _is_number(value: Any) -> bool:
    return type(value) is int and abs(value) < 2**63


def _marked(shape: Any, mark: Callable[[], int]) -> Any:
    if shape is int or shape is str:
        return shape(mark())
    return [mark() for _ in range(shape)] if isinstance(shape, int) else shape[1]


class _Compiled:
    def __init__(self, rows: Any, values: int):
        self._rows, self._compiler = rows, rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._params = self._compiler.as_sql()
        places = {kind(_FIRST_MARK + place): place for place in range(values) for kind in (int, str)}
        self._places = [places.get(param) if isinstance(param, int | str) else None for param in self._params]
        assert {*self._places} >= {*range(values)}, "Each value has to reach the database as it is."
        columns = [column for column, *_ in self._compiler.select[: self._compiler.col_count]]
        converters = self._compiler.get_converters(columns)
        self._compiler.get_converters = lambda columns: converters
        rows.query.get_compiler = lambda *args, **kwargs: self._compiler

    def run(self, values: list[int | str]) -> list[Any]:
        params = [
            own if place is None else values[place] for own, place in zip(self._params, self._places, strict=True)
        ]
        self._compiler.as_sql = lambda: (self._sql, params)
        return list(self._rows._iterable_class(self._rows))
