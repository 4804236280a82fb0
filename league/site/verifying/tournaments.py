"""Every tournament, settled again and rolled back. Its lock is held for one draw at a time, or for its bracket."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction

from clubs.errors import Refused
from league.models import Fixture, FixtureMatch, Outcome, Slot, Tournament
from league.services.changing import changing, locked
from league.services.settling import settle
from league.services.settling.outcomes import record_absences
from matches.engine import Refusal
from matches.models import MatchGroup

Figures = dict[str, dict[str, Any]]
"""By the name of each thing, its derived figures."""

_OUTCOME = ("kind", "target", "side", "place", "points_for", "points_against")
_OUTCOME_OF = ("entrant", "draw__number", "fixture", "match")


def tournament_differences() -> Iterator[str]:
    for pk in list(Tournament.objects.order_by("pk").values_list("pk", flat=True)):
        try:
            yield from _differences(Tournament.objects.get(pk=pk))
        except (Tournament.DoesNotExist, MatchGroup.DoesNotExist):
            continue  # It has been deleted meanwhile.


def _differences(tournament: Tournament) -> Iterator[str]:
    faulty = []
    for draw in list(tournament.drawn.filter(is_knockout=False).exclude(published_at=None)):
        lines = _compared(tournament, partial(_of_fixtures, draw=draw), partial(settle, tournament, draw=draw))
        faulty += [draw.pk] if lines else []
        yield from lines

    def rebuild_the_rest() -> None:
        with changing(tournament, keep_draft=True, even_if_closed=True):
            settle(tournament, draw__in=faulty)
            settle(tournament, draw__is_knockout=True)
            record_absences(tournament)

    yield from _compared(tournament, partial(_of_the_rest, tournament), rebuild_the_rest)


def _compared(tournament: Tournament, figures: Callable[[], Figures], rebuild: Callable[[], None]) -> list[str]:
    began = time.monotonic()
    with locked(tournament):
        tournament.refresh_from_db()
        stored = figures()
        try:
            rebuild()
            lines = list(_between(stored, figures()))
        except (Refused, Refusal) as refused:
            lines = [f"it can't be rebuilt. {refused}"]
        except (ValueError, TypeError, LookupError, IntegrityError) as error:  # Damaged rows can hold anything.
            lines = [f"it can't be rebuilt. {error!r}"]
        transaction.set_rollback(True)
    # SQLite has no queue for its lock: a waiting writer only tries again, at least ten times a second.
    time.sleep(min(time.monotonic() - began, 0.12))
    return [f"Tournament {tournament.pk} ({tournament.name}): {line}" for line in lines]


def _between(stored: Figures, rebuilt: Figures) -> Iterator[str]:
    for thing in stored | rebuilt:
        if thing not in stored:
            yield f"{thing} is missing."
        elif thing not in rebuilt:
            yield f"{thing} is stored, but a rebuild has none."
        else:
            for name, value in stored[thing].items():
                if value != rebuilt[thing][name]:
                    yield f"{thing} has {name} {value}, but a rebuild gives {rebuilt[thing][name]}."


def _of_the_rest(tournament: Tournament) -> Figures:
    return {
        **_of_fixtures(tournament=tournament, draw__is_knockout=True),
        **_of_outcomes(tournament=tournament, fixture=None),
        "it": {"status": Tournament.objects.get(pk=tournament.pk).status},
    }


def _of_fixtures(**lookups: Any) -> Figures:
    fixtures = Fixture.objects.filter(**lookups)
    slots = Slot.objects.filter(fixture__in=fixtures).values_list("pk", "fixture", "entrant", "pending", "place")
    legs = FixtureMatch.objects.filter(fixture__in=fixtures, discarded=False)
    return {
        **{f"fixture {pk}": {"state": state} for pk, state in fixtures.values_list("pk", "state")},
        **{
            f"slot {pk} of fixture {fixture}": {"entrant": entrant, "pending": pending, "place": place}
            for pk, fixture, entrant, pending, place in slots
        },
        **{
            f"match {number} of fixture {fixture}": {"entrants": entrants, "status": status}
            for fixture, number, entrants, status in legs.values_list("fixture", "number", "entrants", "match__status")
        },
        **_of_outcomes(fixture__in=fixtures),
    }


def _of_outcomes(**lookups: Any) -> Figures:
    """A rebuild gives outcomes new ids, so each is known by whose it is and what it is of."""
    figures, seen = {}, Counter[str]()
    for row in Outcome.objects.filter(**lookups).order_by("pk").values_list(*_OUTCOME, *_OUTCOME_OF):
        *values, entrant, draw, fixture, match = row
        where = f"match {match}" if match else f"fixture {fixture}" if fixture else "no fixture"
        thing = f"the outcome of entrant {entrant} in draw {draw}, {where}"
        seen[thing] += 1
        figures[f"{thing} (number {seen[thing]})" if seen[thing] > 1 else thing] = dict(
            zip(_OUTCOME, values, strict=True)
        )
    return figures
