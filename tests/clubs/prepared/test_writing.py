from datetime import UTC, datetime

import pytest
from django.db import IntegrityError, transaction

from clubs.actors import ActorKind
from clubs.models import Change
from clubs.prepared import MOST_LISTED, delete, insert, update, write_back
from matches.models import Match, MatchGroup

NOON = datetime(2026, 5, 1, 12, 0, 0, 5, UTC)
LENGTHS = range(MOST_LISTED + 2)


def new_matches(club, count):
    group = MatchGroup.objects.create(club=club)
    return [Match.objects.create(club=club, group=group) for _ in range(count)]


@pytest.mark.parametrize("count", LENGTHS)
def test_inserted_rows_are_stored_as_saved_ones_are(club, count):
    def lines():
        values = [{"name": "100% 'Eva' \\ ইভা"}, "text", 7, True, [None], {}]
        said = {"club": club, "author_kind": ActorKind.SIDE, "created_at": NOON, "sentence": "%s $1"}
        return [Change(**said, values=values[n], match_id=2**40 + n if n % 2 else None) for n in range(count)]

    def stored(rows):
        return [Change.objects.values().get(pk=row.pk) | {"id": 0} for row in rows]

    insert(*(inserted := lines()))
    for row in (saved := lines()):
        row.save()
    assert stored(inserted) == stored(saved)
    assert not any(row._state.adding for row in inserted)


@pytest.mark.parametrize("count", LENGTHS)
def test_update_changes_only_these_rows_and_dates_them(club, count):
    matches = new_matches(club, MOST_LISTED + 2)
    update(Match, ids := [match.pk for match in matches[:count]], points=[3, 0], deadline=NOON, winner=None)
    for changed in ({"points": [3, 0], "deadline": NOON}, {"updated_at__gt": matches[-1].updated_at}):
        assert sorted(Match.objects.filter(**changed).values_list("pk", flat=True)) == ids


@pytest.mark.parametrize("count", LENGTHS)
def test_delete_takes_only_these_rows(club, count):
    lines = Change.objects.bulk_create(Change(club=club, match_id=n // 2) for n in range(2 * MOST_LISTED + 4))
    delete(Change, "match_id", range(count))
    assert set(Change.objects.exclude(match_id=None)) == set(lines[2 * count :])


def test_write_back_stores_the_named_fields_and_counts_on_from_what_is_stored(club):
    (match,) = new_matches(club, 1)
    Match.objects.update(version=8)
    match.status, match.disputed, before = Match.Status.OPEN, True, match.updated_at
    write_back(match, ["status"], version=2)
    assert list(Match.objects.values_list("status", "disputed", "version")) == [("open", False, 10)]
    assert before < match.updated_at == Match.objects.get().updated_at


def test_write_that_comes_first_in_a_transaction_is_undone_with_it(transactional_db, club):
    (match,) = new_matches(club, 1)
    with pytest.raises(IntegrityError), transaction.atomic():  # noqa: PT012
        update(Match, [match.pk], version=5)
        update(Match, [match.pk], version=-1)
    assert Match.objects.get().version == 1
    update(Match, [match.pk], version=6)
    assert Match.objects.get().version == 6
