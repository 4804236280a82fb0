"""Writing a few rows. Like the ORM's bulk methods, these call no `save` and send no signal."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Field, JSONField, Model
from django.utils import timezone

from clubs.models import Tracked

from .statement import MOST_LISTED, Place, Statement


def insert(*rows: Model) -> None:
    """New rows of one model. They are given their ids."""
    if len(rows) > MOST_LISTED:
        type(rows[0])._default_manager.bulk_create(rows)
    elif rows:
        statement, fields = _inserting(type(rows[0]), len(rows))
        ids = statement.run([_stored(field, field.pre_save(row, True)) for row in rows for field in fields])
        for row, (pk,) in zip(rows, sorted(ids), strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


def update(model: type[Model], ids: Collection[int], **values: Any) -> None:
    """Set plain values on these rows."""
    if len(ids) > MOST_LISTED:
        model._default_manager.filter(pk__in=ids).update(**values)
    elif ids:
        _update(model, ids, values, added={})


def write_back(row: Model, names: Sequence[str], **added: int) -> None:
    """Store these fields of a row. The `added` counters go up from what is stored, whatever the row holds."""
    vars(row).update(_update(type(row), [row.pk], {name: getattr(row, name) for name in names}, added))


def delete(model: type[Model], column: str, ids: Collection[int]) -> None:
    """The rows that have one of these ids in this column. Only for a model that no other points at."""
    if len(ids) > MOST_LISTED:
        model._default_manager.filter(**{f"{column}__in": list(ids)}).delete()
    elif ids:
        _deleting(model, column, len(ids)).run(list(ids))


def _update(model: type[Model], ids: Collection[int], values: dict[str, Any], added: dict[str, int]) -> dict[str, Any]:
    if issubclass(model, Tracked):
        values["updated_at"] = timezone.now()
    statement, fields = _updating(model, len(ids), tuple(values), tuple(added))
    statement.run([*map(_stored, fields, values.values()), *added.values(), *ids])
    return values


def _stored(field: Field, value: Any) -> Any:
    is_plain = value is None or (type(value) in (int, str, bool) and not isinstance(field, JSONField))
    return value if is_plain else field.get_db_prep_save(value, connection)


@cache
def _inserting(model: Any, rows: int) -> tuple[Statement, list[Field]]:
    quoted, fields = (
        connection.ops.quote_name,
        [field for field in model._meta.concrete_fields if not field.primary_key],
    )
    columns, lines = ", ".join(quoted(field.column) for field in fields), ", ".join([_marks(len(fields))] * rows)
    return _statement(f"INSERT INTO {quoted(model._meta.db_table)} ({columns}) VALUES {lines} RETURNING id"), fields


@cache
def _updating(model: Any, rows: int, names: tuple[str, ...], added: tuple[str, ...]) -> tuple[Statement, list[Field]]:
    quoted, fields = connection.ops.quote_name, [model._meta.get_field(name) for name in names]
    settings = [f"{quoted(field.column)} = %s" for field in fields]
    settings += (f"{column} = {column} + %s" for column in map(quoted, added))
    sql = f"UPDATE {quoted(model._meta.db_table)} SET {', '.join(settings)} WHERE id IN {_marks(rows)}"
    return _statement(sql), fields


@cache
def _deleting(model: Any, column: str, ids: int) -> Statement:
    quoted = connection.ops.quote_name
    return _statement(f"DELETE FROM {quoted(model._meta.db_table)} WHERE {quoted(column)} IN {_marks(ids)}")


def _statement(sql: str) -> Statement:
    return Statement(sql, [Place(number) for number in range(sql.count("%s"))])


def _marks(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"
