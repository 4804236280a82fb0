import pytest

from clubs.models import Player
from clubs.prepared import MOST_LISTED, Prepared
from clubs.services.players import create_players


@pytest.fixture
def players(club):
    return create_players(club, ["Ana", "Luis", "100% 'Eva'", "31066", "Rosa", "Tom"])


def test_it_gives_what_the_queryset_would_for_each_value(club, players):
    called = Prepared(lambda name: Player.objects.filter(name=name, bot="").select_related("club"))
    for name in ("Ana", "100% 'Eva'", "Nobody", "31066", "Ana"):
        found, expected = called(name), Player.objects.filter(name=name)
        assert [(one, one.club, one.updated_at) for one in found] == [(one, club, one.updated_at) for one in expected]


def test_lists_flags_and_numbers_of_any_size_give_what_the_queryset_would(club, players):
    ids, find = [one.pk for one in players], Prepared(lambda **lookups: Player.objects.filter(**lookups).order_by("pk"))
    Player.objects.filter(pk=ids[1]).update(hidden=True, alias=1)
    for lookups in [
        *({"pk__in": ids[start:end], "club": club.pk} for start in (0, 1) for end in range(MOST_LISTED + 3)),
        {"club": club.pk, "pk__in": [ids[0], ids[0]]},
        *({"hidden": flag} for flag in (True, False)),
        *({"alias": alias} for alias in (1, None, 2**40, 2**70, 1)),
        {"club": club, "pk__in": Player.objects.filter(hidden=True)},
    ]:
        assert find(**lookups) == list(Player.objects.filter(**lookups).order_by("pk")), lookups


def test_sql_is_built_once_for_each_length_of_list(players):
    built = []
    find = Prepared(lambda ids: built.append(len(ids)) or Player.objects.filter(pk__in=ids))
    for ids in ([1], [2], [3, 4], [5], [6, 7]):
        find(ids)
    assert built == [1, 2]


def test_value_that_the_query_alters_is_refused(db):
    with pytest.raises(AssertionError, match="as it is"):
        Prepared(lambda name: Player.objects.filter(name__startswith=name))("Ana")


def test_prefetched_rows_need_no_second_query(club, players, django_assert_num_queries):
    with django_assert_num_queries(1):
        Prepared(lambda pk: Player.objects.filter(club=pk).order_by("pk")).prefetch(club, "players")
        assert list(club.players.all()) == players
