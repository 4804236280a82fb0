import psycopg
import pytest
from django.db import DataError, OperationalError, close_old_connections, connection, transaction

from clubs.models import Club
from clubs.prepared import Prepared, update
from league.site.outages import Cause, outage_behind
from matches.models import Match, MatchGroup

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL"),
    pytest.mark.django_db(transaction=True),
]


@pytest.fixture
def name_of():
    return Prepared(lambda pk: Club.objects.filter(pk=pk).values_list("name"))


def hang_up():
    with psycopg.connect(**connection.get_connection_params()) as other:
        other.execute("SELECT pg_terminate_backend(%s, 10000)", [connection.connection.info.backend_pid])


def test_statement_is_prepared_once_and_outlives_a_rollback(club, name_of):
    connection.close()
    for _ in range(3):
        with transaction.atomic():
            assert name_of(club.pk) == [(club.name,)]
            transaction.set_rollback(True)
    with connection.cursor() as cursor:
        cursor.execute("SELECT generic_plans + custom_plans FROM pg_prepared_statements")
        assert cursor.fetchall() == [(3,)]


def test_number_too_big_for_its_column_is_refused_and_not_cut(club):
    match = Match.objects.create(club=club, group=MatchGroup.objects.create(club=club))
    with pytest.raises(DataError):
        update(Match, [match.pk], winner=2**16 + 1)


def test_lost_connection_is_an_outage_each_time_and_the_next_one_works(club, name_of):
    name_of(club.pk)
    hang_up()
    for _ in range(2):
        with pytest.raises(OperationalError) as raised:
            name_of(club.pk)
        assert outage_behind(raised.value).cause is Cause.AWAY
    close_old_connections()
    assert name_of(club.pk) == [(club.name,)]


def test_connection_that_was_lost_between_requests_is_replaced_unnoticed(club, name_of, monkeypatch):
    name_of(club.pk)
    monkeypatch.setattr(connection, "close_at", None)
    close_old_connections()
    hang_up()
    assert name_of(club.pk) == [(club.name,)]


def test_quiet_connection_is_checked_without_a_call_to_the_server(club, monkeypatch):
    monkeypatch.setattr(connection.connection, "cursor", None)
    assert connection.is_usable()
    monkeypatch.undo()
