"""Bringing the `PlayedMatch` rows into line with the tournaments that have changed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, QuerySet, When

from league.models import (
    EntrantPlayer,
    FixtureMatch,
    Outcome,
    Penalty,
    PlayedMatch,
    RatingBook,
    ReadTournament,
    Tournament,
)
from league.ranking.profiles import Hand, hands_behind
from matches.engine import Ending, Table
from matches.models import Match, Round, Seat

from .book import BATCH, storing
from .bulk import ids, prepared_insert

TOURNAMENTS = 30
"""How many are compared with their rows at a time."""
_IS_BLOCK: dict[str, bool] = {ending: ending is Ending.BLOCKED for ending in Ending}


class Row(NamedTuple):
    """A `PlayedMatch`, without the cost of a model."""

    match: int
    club: int
    tournament: int
    version: int
    played_at: datetime
    rated: bool
    sides: list[list[int]]
    entrants: list[list[int]]
    points: list[int]
    hands: list[Hand]


def unread() -> QuerySet[Tournament]:
    read = ReadTournament.objects.filter(tournament=OuterRef("pk"), version=OuterRef("version"))
    return Tournament.objects.filter(~Exists(read), job=None)


def deleted() -> QuerySet[ReadTournament]:
    return ReadTournament.objects.filter(~Exists(Tournament.objects.filter(pk=OuterRef("tournament"))))


def read_changes(book: RatingBook) -> Iterator[None]:
    """Yields after each batch. A version is read before what it stands for, so a later change is never missed."""
    versions = dict(unread().filter(club=book.club_id).values_list("pk", "version"))
    gone = list(deleted().filter(club=book.club_id).values_list("pk", flat=True))
    due = sorted([*versions, *gone])
    for start in range(0, len(due), TOURNAMENTS):
        tournaments = due[start : start + TOURNAMENTS]
        crowded = _crowded(tournaments)
        changed = _changed(tournaments, crowded)
        for first in range(0, len(changed), BATCH):
            _copy(book, changed[first : first + BATCH], crowded)
            yield
        with storing(book):
            ReadTournament.objects.filter(pk__in=tournaments).delete()
            ReadTournament.objects.bulk_create(
                ReadTournament(tournament_id=pk, club_id=book.club_id, version=versions[pk])
                for pk in tournaments
                if pk in versions
            )
        yield


def _counting() -> QuerySet[FixtureMatch, Any]:
    """Only a match that was played has outcomes that point at it."""
    awarded = Penalty.objects.filter(
        leg=OuterRef("pk"), reversed_at=None, kind__in=(Penalty.Kind.MATCH, Penalty.Kind.EXPULSION)
    )
    dated = When(fixture__starts_at__lt=F("match__finished_at"), then="fixture__starts_at")
    return FixtureMatch.objects.filter(
        Exists(Outcome.objects.filter(match=OuterRef("match"))),
        ~Exists(awarded),
        discarded=False,
        match__status=Match.Status.FINISHED,
    ).annotate(played_at=Case(dated, default="match__finished_at"))


def _crowded(tournaments: Collection[int]) -> set[int]:
    """The entrants that are teams with more players than seats."""
    members = EntrantPlayer.objects.filter(tournament__in=tournaments, tournament__teams=True)
    sizes = members.values_list("entrant", "tournament__pairs").annotate(size=Count("pk")).order_by()
    return {entrant for entrant, pairs, size in sizes if size > (2 if pairs else 1)}


def _is_known_who_sat(entrants: Sequence[list[int]], named: list[int], guessed: list[int], crowded: set[int]) -> bool:
    return all(
        side in named or (side not in guessed and crowded.isdisjoint(own)) for side, own in enumerate(entrants, 1)
    )


def _changed(tournaments: Collection[int], crowded: set[int]) -> list[int]:
    """The matches whose row is missing, out of date or no longer wanted."""
    stored = PlayedMatch.objects.filter(tournament__in=tournaments)
    same = PlayedMatch.objects.filter(
        match=OuterRef("match"), version=OuterRef("match__version"), played_at=OuterRef("played_at")
    )
    new = _counting().filter(~Exists(same), fixture__tournament__in=tournaments)
    unwanted = stored.filter(~Exists(_counting().filter(match=OuterRef("match"))))
    # A roster can change without touching a match.
    of_teams = stored.filter(tournament__teams=True, match__leg__isnull=False)
    line_ups = of_teams.values_list(
        "match", "rated", "entrants", "match__leg__named_sides", "match__leg__guessed_sides"
    )
    return sorted(
        {
            *new.values_list("match", flat=True),
            *unwanted.values_list("match", flat=True),
            *(
                pk
                for pk, rated, sides, named, guessed in line_ups
                if rated != _is_known_who_sat(sides, named, guessed, crowded)
            ),
        }
    )


def _copy(book: RatingBook, matches: Sequence[int], crowded: set[int]) -> None:
    rows, stored = list(_read(book.club_id, matches, crowded)), PlayedMatch.objects.filter(pk__in=ids(matches))
    before = {_as_rated(*row) for row in stored.filter(rated=True).values_list("played_at", "match", "sides", "points")}
    after = {_as_rated(row.played_at, row.match, row.sides, row.points) for row in rows if row.rated}
    times = [played_at for played_at, *_rest in before ^ after]
    changes = {"redo_from": min(filter(None, [*times, book.redo_from])), "published": False} if times else {}
    # Noted with the first row, so that the sweep finds these rows even if their tournament is deleted next.
    begun = [ReadTournament(tournament_id=pk, club_id=book.club_id, version=0) for pk in {r.tournament for r in rows}]
    insert = prepared_insert(PlayedMatch, Row._fields, rows)
    with storing(book, **changes):
        stored.delete()
        insert()
        ReadTournament.objects.bulk_create(begun, ignore_conflicts=True)


def _as_rated(played_at: datetime, match: int, sides: list[list[int]], points: list[int]) -> tuple[Any, ...]:
    return played_at, match, tuple(map(tuple, sides)), tuple(points)


def _read(club_id: int, matches: Sequence[int], crowded: set[int]) -> Iterator[Row]:
    columns = ("match", "fixture__tournament", "played_at", "entrants", "named_sides", "guessed_sides")
    sheet = ("match__version", "match__players", "match__pairs", "match__points")
    legs = list(_counting().filter(match__in=ids(matches)).values_list(*columns, *sheet))
    seated: dict[int, dict[int, int]] = defaultdict(dict)
    seats = Seat.objects.filter(match__in=ids(matches)).order_by()
    for match, number, player in seats.values_list("match", "number", "player"):
        seated[match][number] = player
    hands = _hands(matches)
    for match, tournament, played_at, entrants, named, guessed, version, players, pairs, points in legs:
        if len(seated[match]) != players:
            continue  # Reseated since the first query, so its tournament will be read again.
        yield Row(
            match=match,
            club=club_id,
            tournament=tournament,
            version=version,
            played_at=played_at,
            rated=_is_known_who_sat(entrants, named, guessed, crowded),
            sides=[[seated[match][seat] for seat in side] for side in _seats_by_side(players, pairs)],
            entrants=entrants,
            points=points,
            hands=hands_behind(points, [hand for hand in hands[match].values() if hand]),
        )


@cache
def _seats_by_side(players: int, pairs: bool) -> list[tuple[int, ...]]:
    table = Table(players, pairs)
    return [table.seats_of(side) for side in table.sides]


def _hands(matches: Sequence[int]) -> dict[int, dict[int, Hand | None]]:
    """By match and number, the latest version of each round, or None where that voids it."""
    hands: dict[int, dict[int, Hand | None]] = defaultdict(dict)
    rounds = Round.objects.filter(match__in=ids(matches)).order_by("match_id", "number", "revision")
    voidings = set(rounds.filter(evidence__isnull=True).values_list("pk", flat=True))
    for pk, match, number, opener, winner, points, ending in rounds.values_list(
        "pk", "match", "number", "opener", "winner", "points", "ending"
    ):
        hands[match][number] = None if pk in voidings else Hand(opener, winner, points, _IS_BLOCK.get(ending))
    return hands
