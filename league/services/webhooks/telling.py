"""Which change is which event. A sheet announces its own; a tournament's are found by looking before and after."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db.models import F

from clubs.models import Webhook
from clubs.services.webhooks.outbox import Audience
from league.models import Tournament
from league.services.standings import Standings
from matches.events import Event, ResultChanged, RoundReported, SheetAmended
from matches.models import Match

from . import payloads
from .rulings import rulings_in

Kind = Webhook.Event

_watched: ContextVar[dict[int, Audience] | None] = ContextVar("watched", default=None)
"""By group id, the tournaments that this thread is in the middle of changing."""


def tell_of_sheet(event: Event) -> None:
    match, kind = event.match, Kind.RESULT_CORRECTED
    more: dict[str, Any] = {"cause": "sheet"}
    if isinstance(event, RoundReported):
        kind, more = Kind.ROUND_REPORTED, {"round": payloads.of_round(event.round)}
    elif isinstance(event, ResultChanged) and event.before is None:
        kind, more = Kind.MATCH_FINISHED, {}
    elif not isinstance(event, ResultChanged | SheetAmended):
        return
    audience = (_watched.get() or {}).get(match.group_id) or Audience(match.club_id)
    _tell_of_matches(audience, kind, [match.pk], **more)


def tell_of_discarded(tournament: Tournament, match_ids: Collection[int]) -> None:
    _tell_of_matches(Audience(tournament.club_id), Kind.RESULT_CORRECTED, match_ids, cause="discarded")


@contextmanager
def watching(tournament: Tournament, *, is_news: bool = True) -> Iterator[None]:
    """Around a change, under the tournament's lock. Changes within it are told once, as what they came to."""
    watched = _watched.get() or {}
    if tournament.group_id in watched:
        yield
        return
    audience = Audience(tournament.club_id, is_empty=not is_news)
    outer = _watched.set({**watched, tournament.group_id: audience})
    try:
        # They end in the reverse order: a draw is told first, and the tournament's end last.
        with _finish(tournament, audience), _rulings(tournament, audience), _draws(tournament, audience):
            yield
    finally:
        _watched.reset(outer)


@contextmanager
def _draws(tournament: Tournament, audience: Audience) -> Iterator[None]:
    if not audience.wants(Kind.DRAW_PUBLISHED):
        yield
        return
    published = tournament.drawn.filter(number=F("batch")).exclude(published_at=None)
    before = list(published.values_list("pk", flat=True))
    yield
    for draw in published.exclude(pk__in=before):
        audience.tell(Kind.DRAW_PUBLISHED, payloads.of_draw(tournament, draw))


@contextmanager
def _rulings(tournament: Tournament, audience: Audience) -> Iterator[None]:
    if not audience.wants(Kind.MATCH_FINISHED, Kind.RESULT_CORRECTED):
        yield
        return
    before = rulings_in(tournament)
    awarded = Match.objects.filter(status=Match.Status.CANCELLED)
    was_awarded = set(awarded.filter(pk__in=[pk for pk in before if before[pk].forfeited]).values_list("pk", flat=True))
    yield
    after = rulings_in(tournament)
    changed = [pk for pk in {*before, *after} if before[pk] != after[pk]]
    finished, corrected = [], []
    for match in Match.objects.filter(pk__in=changed):
        if match.finished_at or match.pk in was_awarded:
            corrected.append(match.pk)
        elif match.status == Match.Status.CANCELLED and after[match.pk].forfeited:
            finished.append(match.pk)
    _tell_of_matches(audience, Kind.RESULT_CORRECTED, corrected, cause="ruling")
    _tell_of_matches(audience, Kind.MATCH_FINISHED, finished)


@contextmanager
def _finish(tournament: Tournament, audience: Audience) -> Iterator[None]:
    def final_standings() -> Standings | None:
        is_news = tournament.status == Tournament.Status.FINISHED and audience.wants(Kind.TOURNAMENT_FINISHED)
        return Standings(tournament) if is_news else None

    before = _ranks(final_standings())
    yield
    if (standings := final_standings()) and _ranks(standings) != before:
        audience.tell(Kind.TOURNAMENT_FINISHED, payloads.of_finish(tournament, standings))


def _ranks(standings: Standings | None) -> dict[int, int] | None:
    return {row.entrant: row.rank for row in standings.overall} if standings else None


def _tell_of_matches(audience: Audience, kind: str, match_ids: Collection[int], **more: Any) -> None:
    if match_ids and audience.wants(kind):
        for data in payloads.of_matches(match_ids):
            audience.tell(kind, data | more)
