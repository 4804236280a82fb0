"""Lists sort and search by `sort_name` wherever they are told to use `name`."""

from typing import Any

from django.contrib.admin.utils import NotRelationField, get_fields_from_path
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import FieldDoesNotExist
from django.db import models


def by_sort_name(model: type[models.Model], lookup: Any) -> Any:
    """Both `-first__name` and `-first` become `-first__sort_name`, if there is such a column."""
    if not isinstance(lookup, str):
        return lookup
    swapped = lookup.removesuffix("name") + "sort_name" if lookup.endswith("name") else f"{lookup}__sort_name"
    try:
        get_fields_from_path(model, swapped.removeprefix("-"))
    except (FieldDoesNotExist, NotRelationField):
        return lookup
    return swapped


class NamesList(ChangeList):
    def get_ordering_field(self, field_name: Any) -> Any:
        return by_sort_name(self.model, super().get_ordering_field(field_name))
