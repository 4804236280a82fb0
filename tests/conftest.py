import json
import random
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import settings

from clubs.errors import Refused
from clubs.models import User
from clubs.services.clubs import create_club
from clubs.services.tokens import create_token
from clubs.shared import Shared
from matches.engine import Refusal
from tests.night import Night

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Api:
    def __init__(self, token=None):
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def send(self, method, path, body=None):
        raw = body if isinstance(body, bytes) else json.dumps({} if body is None else body)
        address = path if path.startswith("http") else f"/api/v1/{path}"
        return self.client.generic(method, address, b"" if method == "GET" else raw, "application/json")

    def get(self, path, status=200):
        return self._checked(self.send("GET", path), status)

    def post(self, path, body=None, status=201):
        return self._checked(self.send("POST", path, body), status)

    def patch(self, path, body, status=200):
        return self._checked(self.send("PATCH", path, body), status)

    def put(self, path, body, status=200):
        return self._checked(self.send("PUT", path, body), status)

    def _checked(self, response, status):
        assert response.status_code == status, response.content
        return response.json()


@pytest.fixture(autouse=True)
def no_copies_from_other_tests():
    Shared.forget_everything()


@pytest.fixture(autouse=True)
def the_same_luck_every_time(request, monkeypatch):
    """Keys, tokens and lots come from `secrets`, which draws on this. So a test that passes here passes everywhere."""
    monkeypatch.setattr(random, "_urandom", random.Random(request.node.nodeid).randbytes)


@pytest.fixture
def club(db):
    return create_club("Doble Seis", organiser=User.objects.create_user("owner"))


@pytest.fixture
def other_club(db):
    return create_club("La Tranca", organiser=User.objects.create_user("outsider"))


@pytest.fixture
def night(club):
    return lambda *args, **settings: Night(club, *args, **settings)


@pytest.fixture
def match(night):
    """An open match between two pairs, to 100."""
    return night("knockout", 2).matches()[0]


@pytest.fixture
def api(club):
    return Api(create_token(club, "script"))


@pytest.fixture
def reading_api(club):
    return Api(create_token(club, "website", read_only=True))


@pytest.fixture
def other_api(other_club):
    return Api(create_token(other_club, "script"))


@pytest.fixture
def public_api(db):
    return Api()


def _signed_in(club):
    client = Client()
    client.force_login(club.organisers.first())
    return client


@pytest.fixture
def desk(club):
    return _signed_in(club)


@pytest.fixture
def outsider(other_club):
    return _signed_in(other_club)


@pytest.fixture
def refused():
    """`with refused("code"):` expects that refusal, from the engine or from a service."""

    @contextmanager
    def expecting(code):
        with pytest.raises((Refused, Refusal)) as caught:
            yield caught
        assert caught.value.code == code

    return expecting


@pytest.fixture
def wait(monkeypatch):
    """Stops the time. `wait(minutes=5)` moves it on."""
    now = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: now[-1])
    return lambda **span: now.append(now[-1] + timedelta(**span))
