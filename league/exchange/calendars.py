"""iCalendar feeds. An event keeps its id for good, so a calendar moves it when its date changes."""

import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Min, QuerySet
from django.utils.translation import gettext as _
from icalendar import Calendar, Event

from league.models import Entrant, Tournament
from league.services.board import Card, cards_of
from league.services.roll import roll_of

LASTS = timedelta(hours=3)
LATEST = 50
"""How many tournaments a player's or a team's feed goes back."""

Locate = Callable[[str], str]
"""From a path to a whole address."""


def of_tournament(tournament: Tournament, locate: Locate) -> bytes:
    return _calendar(tournament.name, _events(tournament, locate))


def of_entrants(name: str, entrants: QuerySet[Entrant], locate: Locate) -> bytes:
    """One player's or one team's, in public tournaments."""
    latest = entrants.filter(tournament__public=True).select_related("tournament").order_by("-tournament")[:LATEST]
    return _calendar(name, (event for one in latest for event in _events(one.tournament, locate, slots__entrant=one)))


def _calendar(name: str, events: Iterator[Event]) -> bytes:
    calendar = Calendar()
    for line, value in {"prodid": "-//Tranca//EN", "version": "2.0", "name": name, "x-wr-calname": name}.items():
        calendar.add(line, value)
    for event in events:
        calendar.add_component(event)
    return calendar.to_ical()


def _events(tournament: Tournament, locate: Locate, **lookups: Any) -> Iterator[Event]:
    """One for each fixture that has a date. Where none has, one for the whole tournament."""
    url = locate(tournament.get_absolute_url())
    if tournament.fixtures.exclude(starts_at=None).exists():
        cards = cards_of(tournament, roll_of(tournament), **lookups)
        for card in cards:
            if card.starts_at and not card.is_bye:
                yield _fixture(tournament, card, card.starts_at, url)
    elif start := tournament.starts_at or tournament.drawn.aggregate(first=Min("published_at"))["first"]:
        yield _event(tournament, "", tournament.name, start, tournament.venue, url)


def _fixture(tournament: Tournament, card: Card, start: datetime, url: str) -> Event:
    title = " – ".join(side.name or _("Not known yet") for side in card.sides)
    is_off = card.is_postponed or card.is_forfeit
    if card.is_postponed:
        title = _("Postponed: %(fixture)s") % {"fixture": title}
    elif card.is_decided and not card.is_forfeit:
        title += f" ({'–'.join(str(side.score or 0) for side in card.sides)})"
    event = _event(tournament, str(card.id), title, start, card.venue or tournament.venue, url)
    event.add("description", tournament.name)
    event.add("sequence", card.moves)
    event.add("status", "CANCELLED" if is_off else "CONFIRMED")
    return event


def _event(tournament: Tournament, part: str, title: str, start: datetime, venue: str, url: str) -> Event:
    # Made of what never changes. The host's name might, and another installation has the same row numbers.
    name = f"tranca:{tournament.created_at.astimezone(UTC).isoformat()}/{tournament.pk}/{part}"
    event = Event()
    event.add("uid", str(uuid.uuid5(uuid.NAMESPACE_URL, name)))
    event.add("dtstamp", tournament.updated_at)
    event.add("dtstart", start.astimezone(UTC))
    event.add("dtend", start.astimezone(UTC) + LASTS)
    event.add("summary", title)
    event.add("url", url)
    if venue:
        event.add("location", venue)
    return event
