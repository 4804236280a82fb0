"""A new model or column fails here until `league/exchange/archive/tables.py` says what becomes of it."""

from collections.abc import Mapping

import pytest
from django.apps import apps
from django.db import models

from clubs.models import Club
from league.exchange.archive.tables import LEFT_OUT, TABLES
from league.exchange.archive.values import READERS

every_table = pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)


def test_every_model_is_archived_or_left_out_with_a_reason():
    ours = [apps.get_app_config(app).get_models(include_auto_created=True) for app in ("clubs", "matches", "league")]
    listed = [*(table.model for table in TABLES), *(model for model, reason in LEFT_OUT.items() if reason)]
    assert sorted(model._meta.label for model in listed) == sorted(one._meta.label for app in ours for one in app)
    assert len({table.name for table in TABLES}) == len(TABLES)


@every_table
def test_every_column_can_be_read_and_none_hides_an_id(table):
    assert {*table.ids, *table.json, *table.ranges} <= table.fields.keys()
    assert all(table.model._meta.get_field(name) and reason for name, reason in table.left_out.items())
    for name, field in table.fields.items():
        assert isinstance(field, tuple(READERS)), f"{name} needs a reader"
        assert not getattr(field, "auto_now_add", False), f"{name} would be overwritten: give it a default instead"
        if isinstance(field, models.JSONField):
            assert name in table.ids or name in table.json, f"{name} needs a line in `ids`, `json` or `left_out`"
        if isinstance(field, models.IntegerField) and name.endswith("_id"):
            assert name in table.ids, f"{name} needs a line in `ids` or `left_out`"


@every_table
def test_every_reference_leads_to_a_table_that_is_stored_in_time(table):
    order = [one.model for one in TABLES]
    for name, ids in table.references.items():
        if ids.by:
            assert set(ids.of) == set(dict(table.fields[ids.by].flatchoices))
        may_wait = table.fields[name].null and name not in table.ids
        for model in ids.of.values() if isinstance(ids.of, Mapping) else [ids.of]:
            assert model in (order if may_wait else order[: order.index(table.model)]), name


@every_table
def test_every_path_ends_at_the_club(table):
    model = table.model
    for step in table.club_path.split("__") if model is not Club else ():
        assert not model._meta.get_field(step).null
        model = model._meta.get_field(step).related_model
    assert model is Club
