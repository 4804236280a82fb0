"""The words in which `tables.py` says how a model is archived."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db import models
from django.utils.translation import gettext as _

from clubs.errors import Refused
from matches.engine import Refusal

Model = type[models.Model]
Rows = dict[Model, dict[int, Any]]
"""Each model's unsaved objects, by their ids in the archive."""


@dataclass(frozen=True)
class Ids:
    """A column that holds ids: one, or at depth 1 a list of them, or at depth 2 a list of lists."""

    of: Model | Mapping[str, Model]
    depth: int = 0
    by: str = ""
    """The column whose value picks the model, where there are several."""

    def model(self, row: Mapping[str, Any]) -> Model:
        return self.of[row[self.by]] if isinstance(self.of, Mapping) else self.of


@dataclass(frozen=True, eq=False)
class Table:
    model: Model
    club_path: str = "club"
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Fields, each with its reason. On import they take their defaults."""
    ids: Mapping[str, Ids] = field(default_factory=dict)
    """Ids that aren't foreign keys."""
    json: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    """For every other JSON column, a reader that gives the value to store or refuses it."""
    ranges: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """Where the column's own range is too wide to be safe."""
    only: models.Q = field(default_factory=models.Q)
    across_tournaments: bool = False
    """Whether one row may refer to things of two tournaments."""

    @cached_property
    def name(self) -> str:
        return str(self.model._meta.model_name)

    @cached_property
    def fields(self) -> dict[str, Any]:
        """Those in the archive, by name. What Django fills in by itself needs no listing."""
        return {
            one.name: one
            for one in self.model._meta.concrete_fields
            if not (one.primary_key or one.name in self.left_out)
            and not (getattr(one, "generated", False) or getattr(one, "auto_now", False))
        }

    @cached_property
    def references(self) -> dict[str, Ids]:
        return {name: Ids(one.related_model) for name, one in self.fields.items() if one.is_relation} | dict(self.ids)

    def of_club(self, club_id: int) -> models.QuerySet[Any]:
        return self.model._base_manager.filter(self.only, **{self.club_path: club_id}).order_by("pk")


def renumbered(value: Any, new: Mapping[int, int]) -> Any:
    """The same shape with other ids. An id whose row is gone drops out of a list, and is otherwise null."""
    if isinstance(value, list):
        return [renumbered(one, new) for one in value if isinstance(one, list) or one in new]
    return new.get(value)


class Faulty(Refused):
    """A refusal that says where in the archive the fault is."""

    def __init__(self, model: Model, row: int, cause: str, column: str | None = None):
        said = {"table": model._meta.model_name, "row": row, "column": column, "cause": cause}
        if column:
            super().__init__("bad_archive", _("Table %(table)s, row %(row)d, %(column)s: %(cause)s") % said)
        else:
            super().__init__("bad_archive", _("Table %(table)s, row %(row)d: %(cause)s") % said)


def fault(cause: str, column: str | None = None) -> Refused:
    return Refused("bad_archive", cause, column)


@contextmanager
def blaming(model: Model, row: int) -> Iterator[None]:
    """Say which row a refusal from a service, the engine or a check is about."""
    try:
        yield
    except Faulty:
        raise
    except Refused as refused:
        raise Faulty(model, row, refused.message, refused.field) from refused
    except Refusal as refusal:
        raise Faulty(model, row, refusal.message(_)) from refusal
