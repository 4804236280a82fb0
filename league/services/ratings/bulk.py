"""A thousand rows at a time. Through the ORM, preparing them would take longer than rating them does."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL

_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def ids(values: Sequence[int]) -> RawSQL:
    """For an `__in` lookup, which would otherwise check each one. There has to be at least one."""
    return RawSQL(", ".join(["%s"] * len(values)), values)


def prepared_insert(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> Callable:
    """Encode the rows now, and give a function that inserts them, so that only that needs the write lock."""
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    encoders = {models.JSONField: _as_json, models.DateTimeField: connection.ops.adapt_datetimefield_value}
    encoding = [(index, encoders[type(field)]) for index, field in enumerate(fields) if type(field) in encoders]
    values = [list(row) for row in rows]
    for row in values:
        for index, encode in encoding:
            row[index] = encode(row[index])
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))

    def insert() -> None:
        with connection.cursor() as cursor:
            cursor.executemany(f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({marks})', values)

    return insert
