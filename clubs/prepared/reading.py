"""Reading through a queryset whose SQL is kept."""

from collections.abc import Callable
from enum import Enum
from itertools import count
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet
from django.db.models.query import ModelIterable, ValuesListIterable

from .rows import ModelMaker
from .statement import MOST_LISTED, Place, Statement

Row = TypeVar("Row")

_FIRST_MARK = 31_066
"""It has to fit the smallest integer column, and be no constant of any query."""


class Prepared(Generic[Row]):
    """A function that gives a queryset. Its SQL is built once, which is three quarters of what a small query costs.

    Numbers, text and short lists of numbers have to reach the database as they are. Each choice of flags, enums and
    None gets SQL of its own. With any other argument the queryset is built afresh. Nothing else in it may vary: not
    the time, nor the language, nor who is reading. It can't use `prefetch_related`.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]):
        self._build = build
        self._known: dict[tuple[Any, ...], _Compiled] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> list[Row]:
        values: list[int | str] = []
        shapes = tuple(_shape(one, values) for one in (*args, *kwargs.values()))
        if ... in shapes:
            return list(self._build(*args, **kwargs))
        known, key = self._known, (*kwargs, shapes)
        if key not in known:
            marks = count(_FIRST_MARK)
            marked = [_marked(shape, marks.__next__) for shape in shapes]
            rows = self._build(*marked[: len(args)], **dict(zip(kwargs, marked[len(args) :], strict=True)))
            known[key] = _Compiled(rows, len(values))
        return known[key].run(values)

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
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, marked = compiler.as_sql()
        places = {
            kind(_FIRST_MARK + number): Place(number, kind is int) for number in range(values) for kind in (int, str)
        }
        params = [places.get(one, one) if isinstance(one, int | str) else one for one in marked]
        reached = {one.number for one in params if isinstance(one, Place)}
        assert len(reached) == values, "Each value has to reach the database as it is."
        assert rows._iterable_class in (ModelIterable, ValuesListIterable), "It has to give models or tuples."
        assert not compiler.has_extra_select, "It can't be distinct, and ordered by something that it doesn't give."
        self._statement, self._convert = Statement(sql, params), compiler.apply_converters
        self._converters = compiler.get_converters([column for column, *_ in compiler.select])
        self._make: Any = ModelMaker(compiler) if rows._iterable_class is ModelIterable else tuple

    def run(self, values: list[int | str]) -> list[Any]:
        found = self._statement.run(values)
        return list(map(self._make, self._convert(found, self._converters) if found and self._converters else found))
