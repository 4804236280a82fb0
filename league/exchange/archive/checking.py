"""What the services hold true of a club, its history, its bots and its links, and pages therefore rely on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from clubs.models import Change, Club, Job, Link, Player
from clubs.services.clubs import time_zones
from league.models import EntrantPlayer, FixtureMatch, Tournament
from matches.bots import BOTS
from matches.models import Exhibition, ExhibitionSchedule, Match, MatchGroup, Seat
from matches.services.links import WHOLE_TABLE

from .declaring import Faulty, Model, Rows, blaming, fault

_PLACEHOLDER = re.compile(r"%(?:%|\((\w+)\)([sd]))")


def grouped(rows: Rows, model: Model, by: str) -> dict[int, list[Any]]:
    groups = defaultdict(list)
    for row in rows[model].values():
        groups[getattr(row, by)].append(row)
    return groups


def counts_from_one(numbers: Iterable[int]) -> bool:
    return all(number == place for place, number in enumerate(sorted(numbers), 1))


def check_club(rows: Rows) -> None:
    for pk, club in rows[Club].items():
        if club.time_zone not in time_zones():
            raise Faulty(Club, pk, _("Choose a time zone such as America/Santo_Domingo."), "time_zone")
    for model in (Player, Seat):
        for pk, row in rows[model].items():
            if row.bot not in ("", *BOTS) or (model is Seat and bool(row.bot) == bool(row.player_id)):
                raise Faulty(model, pk, _("Name a player, or one of %(bots)s.") % {"bots": ", ".join(BOTS)}, "bot")
    for pk, change in rows[Change].items():
        with blaming(Change, pk):
            _check_sentence(change)
    for pk, schedule in rows[ExhibitionSchedule].items():
        with blaming(ExhibitionSchedule, pk):
            _check_schedule(schedule)
    for pk, division in rows[Tournament].items():
        if bool(division.season_id) != bool(division.level):
            raise Faulty(Tournament, pk, _("A division has both a season and a level."), "level")
    _check_owners(rows)
    _check_links(rows)


def _check_sentence(change: Change) -> None:
    """A sentence is a format string, in which a width alone could fill the memory."""
    if "%" in _PLACEHOLDER.sub("", change.sentence):
        raise fault(_("This has a per cent sign that isn't a plain placeholder."), "sentence")
    for name, kind in _PLACEHOLDER.findall(change.sentence):
        if name and type(change.values.get(name)) not in ((int,) if kind == "d" else (int, str)):
            raise fault(_("The sentence has no fitting value for “%(name)s”.") % {"name": name}, "values")


def _check_schedule(schedule: ExhibitionSchedule) -> None:
    if len(schedule.bots) != schedule.table.players or not set(schedule.bots) <= BOTS.keys():
        message = _("Name a bot for each of the %(seats)d seats. The bots are %(bots)s.")
        raise fault(message % {"seats": schedule.players, "bots": ", ".join(BOTS)}, "bots")
    if not 2000 <= schedule.starts_at.year < 3000:
        raise fault(_("Choose a date between the years 2000 and 2999."), "starts_at")


def _check_owners(rows: Rows) -> None:
    events, shown = rows[Tournament].values(), rows[Exhibition].values()
    jobs = Counter(one.job_id for one in (*events, *shown))
    groups = Counter([*(one.group_id for one in events), *(rows[Match][one.match_id].group_id for one in shown)])
    for model, owners in ((Job, jobs), (MatchGroup, groups)):
        for pk in rows[model]:
            if owners[pk] != 1:
                raise Faulty(model, pk, _("It has to belong to exactly one tournament or exhibition."))
    placed = {one.match_id for one in (*shown, *rows[FixtureMatch].values())}
    for pk, match in rows[Match].items():
        if pk not in placed and match.status != Match.Status.CANCELLED:
            raise Faulty(Match, pk, _("It is part of no fixture and no exhibition."))
    seats = grouped(rows, Seat, "match_id")
    for one in shown:
        if not seats[one.match_id] or not all(seat.bot for seat in seats[one.match_id]):
            raise Faulty(Exhibition, one.pk, _("Its match needs a bot in each seat."))
    of_bots = {one.match_id for one in shown}
    for pk, seat in rows[Seat].items():
        if seat.bot and seat.match_id not in of_bots:
            raise Faulty(Seat, pk, _("Outside an exhibition, every seat names a player."), "player")


def _check_links(rows: Rows) -> None:
    """The desk shows the links of every seated match and every player, so none may be missing."""
    seated, in_tournaments = grouped(rows, Seat, "match_id"), {one.group_id for one in rows[Tournament].values()}
    needed: dict[tuple[str, int, int], Model] = {
        (Link.Scope.PLAYER, pk, 0): EntrantPlayer for pk in rows[EntrantPlayer]
    }
    for pk, match in rows[Match].items():
        if seated[pk] and match.group_id in in_tournaments:
            with blaming(Match, pk):
                needed |= {(Link.Scope.SIDE, pk, side): Match for side in match.table.sides}
            needed[Link.Scope.TABLE, pk, WHOLE_TABLE] = Match
    for pk, link in rows[Link].items():
        is_needed = needed.pop((link.scope, link.subject_id, link.side), None)
        if not is_needed and link.scope in (Link.Scope.SIDE, Link.Scope.TABLE, Link.Scope.PLAYER):
            raise Faulty(Link, pk, _("What it opens has no such side, or has that link already."))
    for (_scope, pk, _side), model in needed.items():
        raise Faulty(model, pk, _("One of its private links is missing from table link."))
