"""Importing the results of a tournament that was played on paper."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.actors import Actor
from clubs.errors import Refused
from league.formats.plan import Pairing
from league.models import FixtureMatch, Tournament
from league.services.draws import publish_given
from league.services.roll import roll_of
from matches.engine import check_totals
from matches.models import Match
from matches.services.refusals import engine_refusals
from matches.services.sheets import date_back, enter_totals

from .columns import Record
from .people import Directory
from .preview import Preview, Status
from .sides import import_entrants
from .values import day_comes_first, read_date, read_whole


@dataclass(frozen=True)
class Played:
    record: Record
    sides: tuple[int, int]
    points: tuple[int, int]
    day: date | None
    draw: int | None

    @property
    def time_ran_out(self) -> bool:
        return self.record["time_ran_out"].casefold() in ("yes", "y", "x", "1", "true", "sí", "si", "হ্যাঁ")


def import_results(directory: Directory, records: Sequence[Record], tournament: Tournament, by: Actor) -> None:
    """Each row fills the next match between its two sides. An undrawn tournament gets its draws from the file."""
    preview = directory.preview
    if tournament.format == Tournament.Format.ROTATING_PARTNERS or len(tournament.table.sides) != 2:
        raise Refused(
            "two_sides_only", _("Results can be imported where two entrants meet at each table."), "tournament"
        )
    is_undrawn = tournament.status == Tournament.Status.ENTRIES
    if is_undrawn:
        _enter_the_unknown(directory, records, tournament)
    played = _read(records, tournament, preview)
    if preview.errors:
        return
    if is_undrawn:
        publish_given(tournament, _as_draws(played, tournament, preview))
    seen: Counter[frozenset[int]] = Counter()
    for one in sorted(played, key=lambda one: one.draw or 0):
        with preview.reading(one.record.row), transaction.atomic():
            _fill(tournament, one, seen[frozenset(one.sides)], preview, by)
        seen[frozenset(one.sides)] += 1


def _key(name: str) -> frozenset[str]:
    """The same for "Ana / Luis" and "luis/ana"."""
    return frozenset(" ".join(part.split()).casefold() for part in re.split("[/&]", name))


def _enter_the_unknown(directory: Directory, records: Sequence[Record], tournament: Tournament) -> None:
    known = {_key(listed.name) for listed in roll_of(tournament).values()}
    unknown: dict[frozenset[str], Record] = {}
    for record in records:
        for name in filter(None, (record["one"], record["other"])):
            if _key(name) not in known:
                unknown.setdefault(_key(name), Record(record.row, {"team" if tournament.teams else "name": name}))
    import_entrants(directory, list(unknown.values()), tournament)
    directory.preview.lines = [line for line in directory.preview.lines if line.status is Status.WRONG]


def _read(records: Sequence[Record], tournament: Tournament, preview: Preview) -> list[Played]:
    entrants = defaultdict(list)
    for listed in roll_of(tournament).values():
        entrants[_key(listed.name)].append(listed.id)
    for pk, *names in tournament.entrants.exclude(pair=None).values_list(
        "pk", "pair__first__name", "pair__second__name"
    ):
        entrants.setdefault(_key("/".join(names)), [pk])
    if preview.errors:
        return []
    day_first, played = day_comes_first({record.row: record["date"] for record in records}, preview), []

    def entrant(name: str) -> int:
        if not name:
            raise Refused("not_a_result", _("A result needs two different sides, and the points of each."))
        if len(entrants[_key(name)]) != 1:
            raise Refused("unknown_entrant", _("No one entrant is called “%(name)s”.") % {"name": name[:100]})
        return entrants[_key(name)][0]

    for record in records:
        with preview.reading(record.row):
            written = (
                re.split(r"\s*[-–:]\s*", record["score"])
                if record["score"]
                else [record["points_1"], record["points_2"]]
            )
            points = [total for text in written if (total := read_whole(text)) is not None]
            sides = entrant(record["one"]), entrant(record["other"])
            if len(points) != 2 or sides[0] == sides[1]:
                raise Refused("not_a_result", _("A result needs two different sides, and the points of each."))
            day, draw = read_date(record["date"], day_first=day_first), read_whole(record["draw"], least=1, most=100)
            played.append(one := Played(record, sides, (points[0], points[1]), day, draw))
            with engine_refusals():
                check_totals(tournament.rules, tournament.table, points, time_ran_out=one.time_ran_out)
    return played


def _as_draws(played: Sequence[Played], tournament: Tournament, preview: Preview) -> list[Pairing]:
    """Without a column for it, each meeting goes in the draw after its entrants' last."""
    plan, last, seen = [], Counter[int](), Counter[frozenset[int]]()
    matches = tournament.team_matches if tournament.teams else 1
    for one in sorted(played, key=lambda one: one.draw or 0):
        seen[frozenset(one.sides)] += 1
        if (seen[frozenset(one.sides)] - 1) % matches:
            continue
        earliest = 1 + max(last[entrant] for entrant in one.sides)
        if (one.draw or earliest) < earliest:
            preview.wrong(
                one.record.row, "twice_in_a_draw", _("One of these plays twice in draw %(n)d.") % {"n": one.draw}
            )
        last.update({entrant: max(one.draw or 0, earliest) - last[entrant] for entrant in one.sides})
        plan.append(Pairing.of(*one.sides, draw=last[one.sides[0]]))
    return plan


def _fill(tournament: Tournament, one: Played, met_before: int, preview: Preview, by: Actor) -> None:
    legs = FixtureMatch.objects.filter(fixture__slots__entrant=one.sides[0], discarded=False).select_related("match")
    between = legs.filter(fixture__slots__entrant=one.sides[1]).order_by("fixture__draw__number", "number")
    leg = next(iter(between[met_before : met_before + 1]), None)
    if leg is None:
        raise Refused("no_such_match", _("The draw has no match left between these two."))
    points = one.points if leg.entrants[:1] == [[one.sides[0]]] else one.points[::-1]
    status = Status.CHANGED if leg.match.status == Match.Status.FINISHED else Status.NEW
    reason = _("Imported") if leg.match.points else ""
    if not enter_totals(leg.match_id, points, by=by, time_ran_out=one.time_ran_out, reason=reason):
        status = Status.SAME
    elif one.day:
        date_back(leg.match_id, datetime.combine(one.day, time(12), tournament.club.zone))
    preview.say(one.record.row, status, f"{one.record['one']} {one.points[0]}–{one.points[1]} {one.record['other']}")
