"""From the rows of a results file to meetings between a tournament's entrants, and to its draws."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from clubs.errors import Refused
from league.formats.plan import Pairing, Plan
from league.formats.series import best_of
from league.models import Tournament
from league.services.pasting import split_names
from league.services.roll import roll_of

from .columns import Record
from .people import Directory, likeness
from .preview import Preview, Status
from .result_rows import Said
from .sides import import_entrants

Key = frozenset[str]
Who = frozenset[frozenset[int]]
"""The entrants on each side, in no order."""
_PAIRS_PLAYERS = ("pair__first__name", "pair__second__name")


@dataclass(frozen=True)
class Played:
    """A row, with entrants' ids for its names."""

    said: Said
    sides: tuple[tuple[int, ...], ...]
    points: dict[frozenset[int], int]
    absent: frozenset[int]

    @property
    def who(self) -> Who:
        return frozenset(map(frozenset, self.sides))


@dataclass
class Meeting:
    """The rows of one fixture."""

    who: Who
    draw: int | None
    rows: list[Played] = field(default_factory=list)


def _key(name: str, tournament: Tournament) -> Key:
    """The same for "Ana / Luis" and "luis y ana"."""
    if tournament.teams:
        return frozenset([likeness(name)])
    parts = split_names(name) if tournament.entry == Tournament.Entry.PAIR else [name]
    return frozenset(" ".join(part.split()).casefold() for part in parts)


def _entrants(tournament: Tournament) -> dict[Key, list[int]]:
    entrants = defaultdict(list)
    for listed in roll_of(tournament).values():
        entrants[_key(listed.name, tournament)].append(listed.id)
    pairs = tournament.entrants.exclude(pair=None).values_list("pk", *_PAIRS_PLAYERS)
    for pk, *names in pairs:
        entrants.setdefault(_key("/".join(names), tournament), [pk])
    return dict(entrants)


def with_byes_apart(results: Sequence[Said], tournament: Tournament) -> list[Said]:
    """One row may give a bye to several individuals, but "Ortega y Gasset" is one."""
    known = {*_entrants(tournament)}
    known |= {_key(name, tournament) for said in results if said.sides[1:] for side in said.sides for name in side}
    apart = []
    for said in results:
        if said.sides[1:] or tournament.entry != Tournament.Entry.PLAYER:
            apart.append(said)
            continue
        for name in said.sides[0]:
            parts = [part.strip() for part in split_names(name)]
            are_several = " / " in name or all(_key(part, tournament) in known for part in parts)
            for one in parts if are_several and _key(name, tournament) not in known else [name]:
                apart.append(replace(said, sides=[(one,)], absent=[one] if name in said.absent else []))
    return apart


def spelt_one_way(results: Sequence[Said], tournament: Tournament, preview: Preview) -> list[Said]:
    """A slip such as "Jose" for "José" would make two entrants of one, each with half of the results."""

    def alike(name: str) -> Key:
        return frozenset(map(likeness, _key(name, tournament)))

    known, meant = _entrants(tournament), dict[Key, str]()
    spellings = {alike(listed.name): listed.name for listed in roll_of(tournament).values()}
    for said in results:
        for name in (name for side in said.sides for name in side):
            key, first = _key(name, tournament), spellings.setdefault(alike(name), name)
            if key not in known and key != _key(first, tournament):
                message = _("Are “%(one)s” and “%(other)s” one entrant, or two?") % {"one": first, "other": name}
                options = {"one": _("One"), "two": _("Two")}
                if preview.ask(said.row, f"spelling-{'/'.join(sorted(key))}", message, options) == "one":
                    meant[key] = first

    def spelt(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(meant.get(_key(name, tournament), name) for name in names)

    return [
        replace(
            said,
            sides=[spelt(side) for side in said.sides],
            points={spelt(side): total for side, total in said.points.items()},
            absent=spelt(said.absent),
        )
        for said in results
    ]


def enter_the_unknown(directory: Directory, results: Sequence[Said], tournament: Tournament) -> None:
    known, unknown = _entrants(tournament), dict[Key, Record]()
    for said in results:
        for name in (name for side in said.sides for name in side):
            members = said.members.get(name, "")
            cells = {"team": name, "name": members} if tournament.teams or members else {"name": name}
            if (key := _key(name, tournament)) not in known:
                unknown.setdefault(key, Record(said.row, cells))
    import_entrants(directory, list(unknown.values()), tournament, past=True)
    directory.preview.lines = [line for line in directory.preview.lines if line.status is Status.WRONG]


def identified(results: Sequence[Said], tournament: Tournament, preview: Preview) -> list[Played]:
    """A pair is known by its members, where they are given. Its name may be another pair's by now."""
    entrants, played, pairs = _entrants(tournament), [], defaultdict(list)
    for pk, *names in tournament.entrants.exclude(pair=None).values_list("pk", *_PAIRS_PLAYERS):
        pairs[frozenset(map(likeness, names))].append(pk)
    members = {name: text for said in reversed(results) for name, text in said.members.items() if text}

    def entrant(name: str) -> int:
        found = pairs.get(frozenset(map(likeness, split_names(members.get(name, "")))), [])
        found = found if len(found) == 1 else entrants.get(_key(name, tournament), [])
        if len(found) != 1:
            raise Refused("unknown_entrant", _("No one entrant is called “%(name)s”.") % {"name": name[:100]})
        return found[0]

    for said in results:
        with preview.reading(said.row):
            sides = {side: tuple(map(entrant, side)) for side in said.sides}
            everybody = [pk for side in sides.values() for pk in side]
            if len(set(everybody)) < len(everybody):
                raise Refused("twice_in_a_row", _("Somebody is in this row twice."))
            points = {frozenset(sides[side]): total for side, total in said.points.items()}
            played.append(Played(said, tuple(sides.values()), points, frozenset(map(entrant, said.absent))))
    return played


def meetings_of(played: Sequence[Played], tournament: Tournament) -> list[Meeting]:
    """In the order of their draws. Teams, and the best of several matches, take several rows for one meeting."""
    meetings, latest = [], dict[Who, Meeting]()
    for one in sorted(played, key=lambda one: one.said.draw or 0):
        meeting = latest.get(one.who)
        if meeting is None or meeting.draw != one.said.draw or _is_over(meeting, tournament):
            meetings.append(meeting := Meeting(one.who, one.said.draw))
        latest[one.who] = meeting
        meeting.rows.append(one)
    return meetings


def _is_over(meeting: Meeting, tournament: Tournament) -> bool:
    if not meeting.rows[-1].points:
        return True
    if tournament.teams:
        return len(meeting.rows) >= tournament.team_matches
    totals = [tuple(one.points.get(side, 0) for side in meeting.who) for one in meeting.rows]
    return best_of(tournament.best_of, totals).places is not None


def as_draws(meetings: Sequence[Meeting], preview: Preview) -> Plan:
    """Without a column for it, each meeting goes in the draw after its entrants' last."""
    plan, last = [], dict[int, int]()
    for meeting in meetings:
        first, everybody = meeting.rows[0], [entrant for side in meeting.who for entrant in side]
        earliest = 1 + max(last.get(entrant, 0) for entrant in everybody)
        if (meeting.draw or earliest) < earliest:
            message = _("One of these plays twice in draw %(n)d.") % {"n": meeting.draw}
            preview.wrong(first.said.row, "twice_in_a_draw", message)
        plan.append(Pairing(first.sides, draw=meeting.draw or earliest))
        last |= dict.fromkeys(everybody, plan[-1].draw)
    return plan
