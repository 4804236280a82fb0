"""Schemathesis sends what the OpenAPI schema allows and what it forbids. Every answer has to be as the schema says."""

import re

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from clubs.services.tokens import create_token
from tests.routes import furnish

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]

CONFIG = schemathesis.Config.from_dict({"seed": 66, "generation": {"mode": "all", "database": "none"}})

# The application runs in this process, inside the test's transaction, with no worker to deliver any webhook.
schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application(), config=CONFIG)


@pytest.fixture
def caller(club):
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    token = create_token(club, "Schemathesis")
    yield furnish(club, public=True), {"Authorization": f"Bearer {token}", "Accept-Encoding": "identity"}
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@schema.parametrize()
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
def test_answers_match_the_schema(case, caller):
    ids, headers = caller
    # A made-up id would only ever reach the 404.
    for word, name in re.findall(r"(\w+)/\{(\w+)\}", case.path):
        case.path_parameters[name] = ids[word]
    with transaction.atomic():
        response = case.call(headers=headers)
        transaction.set_rollback(True)
    case.validate_response(response, checks=CHECKS)
