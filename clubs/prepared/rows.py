"""Making a query's rows into models. Django works out how for each query afresh, and here that is done once."""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models.base import ModelState


class ModelMaker:
    """For one model of a compiled query, and those that are selected with it. No `__init__` or signal is run."""

    def __init__(self, compiler: Any, info: dict[str, Any] | None = None):
        self._info = info or compiler.klass_info
        self._model = self._info["model"]
        self._columns = {compiler.select[place][0].target.attname: place for place in self._info["select_fields"]}
        self._columns |= {} if info else compiler.annotation_col_map
        self._pk = self._columns[self._model._meta.pk.attname]
        self._related = [ModelMaker(compiler, one) for one in self._info.get("related_klass_infos", ())]

    def __call__(self, row: Sequence[Any]) -> Any:
        if row[self._pk] is None:
            return None
        made, state = self._model.__new__(self._model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        made.__dict__ = {name: row[place] for name, place in self._columns.items()}
        made._state = state
        for related in self._related:
            related._info["local_setter"](made, other := related(row))
            if other is not None:
                related._info["remote_setter"](other, made)
        return made
