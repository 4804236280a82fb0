import pytest
from django.db.models.functions import Length

from clubs.models import Player
from clubs.prepared import MOST_LISTED, Prepared
from clubs.services.players import create_players
from matches.models import Match, MatchGroup, Seat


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


def test_models_hold_all_that_the_querysets_would(club, players):
    def held(player):
        own = {name: value for name, value in vars(player).items() if name != "_state"}
        return own, player._state.adding, player._state.db, vars(player.club).keys(), player.club.name

    def build(pk):
        return Player.objects.filter(club=pk).select_related("club").annotate(letters=Length("name")).order_by("pk")

    Player.objects.filter(pk=players[0].pk).update(former_names=["Anita"], hidden=True, alias=1)
    assert list(map(held, Prepared(build)(club.pk))) == list(map(held, build(club.pk)))


def test_related_row_that_is_missing_is_none(club, players, django_assert_num_queries):
    match = Match.objects.create(club=club, group=MatchGroup.objects.create(club=club))
    Seat.objects.bulk_create([Seat(match=match, number=1, player=players[0]), Seat(match=match, number=2, bot="x")])
    with django_assert_num_queries(1):
        seats = Prepared(lambda pk: Seat.objects.filter(match=pk).select_related("player"))(match.pk)
        assert [seat.player for seat in seats] == [players[0], None]


@pytest.mark.parametrize("name", ["100% 'Eva'", "$1 %s \\"])
def test_constant_stays_text(club, players, name):
    Player.objects.filter(pk=players[2].pk).update(name=name)
    assert Prepared(lambda pk: Player.objects.filter(club=pk, name=name).values_list("pk"))(club.pk) == [
        (players[2].pk,)
    ]


def test_rows_that_it_cant_make_are_refused(db):
    with pytest.raises(AssertionError, match="models or tuples"):
        Prepared(lambda pk: Player.objects.filter(pk=pk).values("name"))(1)
