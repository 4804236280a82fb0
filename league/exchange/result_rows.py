"""What each row of a results file says: who met, what they scored, and who stayed away."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations

from django.utils.translation import gettext as _

from clubs.errors import Refused
from clubs.text import folded
from league.models import Tournament
from league.services.pasting import split_names
from matches.engine import Table, check_totals
from matches.services.refusals import engine_refusals

from .columns import SIDES, Record
from .preview import Preview
from .values import day_comes_first, is_nothing, read_date, read_whole, read_yes

_BYE = re.compile(folded(r"\(?(?:bye|descansa|descanso|libre|বাই)\)?"))
_FORFEIT = re.compile(folded("forfeit|absent|no.show|ausente|no se presento|অনুপস্থিত"))
_BETWEEN_NAMES = re.compile("[/&;,+]| (?:and|y|ও) ")

Side = tuple[str, ...]


@dataclass(frozen=True)
class Said:
    """A result, a forfeit, or with one side a bye."""

    row: int
    draw: int | None
    day: date | None
    sides: list[Side]
    points: dict[Side, int] = field(default_factory=dict)
    """Of the sides that played."""
    absent: Sequence[str] = ()
    time_ran_out: bool = False
    members: dict[str, str] = field(default_factory=dict)
    """Who plays for a team, or for a pair with a name of its own."""

    def __str__(self) -> str:
        names = {side: " / ".join(side) for side in self.sides}
        if len(self.sides) == 1:
            return _("%(name)s has a bye") % {"name": names[self.sides[0]]}
        if len(self.sides) == len(self.points) == 2:
            one, other = self.sides
            return f"{names[one]} {self.points[one]}–{self.points[other]} {names[other]}"
        met = ", ".join(f"{name} {self.points.get(side, '')}".strip() for side, name in names.items())
        return _("%(met)s. Absent: %(names)s") % {"met": met, "names": ", ".join(self.absent)} if self.absent else met


def read_results(records: Sequence[Record], tournament: Tournament, preview: Preview) -> list[Said]:
    day_first, results = day_comes_first({record.row: record["date"] for record in records}, preview), []
    for record in _partnered(records, preview) if tournament.table.pairs else records:
        with preview.reading(record.row):
            results.append(_read(record, tournament, day_first))
    return results


def _partnered(records: Sequence[Record], preview: Preview) -> Sequence[Record]:
    """Four numbered players may be listed side by side, or in the order in which they sat."""
    first = next((record for record in records if record["third"] and record["fourth"]), None)
    if first is None:
        return records
    message = _("Who is %(name)s's partner?") % {"name": first["one"][:100]}
    options = {"2": first["other"][:100], "3": first["third"][:100]}
    if (answer := preview.ask(first.row, "partners", message, options)) is None:
        return []
    moved = {"fourth": "partner_2"} | (
        {"other": "partner_1", "third": "other"} if answer == "2" else {"third": "partner_1"}
    )
    return [Record(one.row, {moved.get(name, name): text for name, text in one.cells.items()}) for one in records]


def _read(record: Record, tournament: Tournament, day_first: bool) -> Said:
    when = record.row, read_whole(record["draw"], least=1, most=1000), read_date(record["date"], day_first=day_first)
    cells = {
        number: names
        for number, column in enumerate(SIDES, 1)
        if (names := _names(record[column], record[f"partner_{number}"]))
    }
    members = {names[0]: record[f"members_{number}"] for number, names in cells.items()}
    totals = _totals(record, list(cells))
    if any(_is_bye(text) for text in (record["score"], *totals.values())) or _is_bye_for_a_side(cells, totals):
        resting = [name for names in cells.values() for name in names if not _is_bye(name)]
        if len(resting) == 1 or (resting and len(cells) == 1):
            side = _side(resting, tournament) if len(resting) > 1 else tuple(resting)
            return Said(*when, [side], absent=_named(record["absent"], side), members=members)
        raise Refused("not_a_bye", _("A bye is for one side alone."))

    if len(cells) < 2:
        raise Refused("not_a_result", _("A result needs two sides or more. For a bye, write “bye” as the points."))
    sides = {number: _side(names, tournament) for number, names in cells.items()}
    _check_sides(list(sides.values()), tournament)
    absent = [*_named(record["absent"], [name for side in sides.values() for name in side])]
    points = {}
    for number, text in totals.items():
        if number in sides and _FORFEIT.fullmatch(folded(text)):
            absent += [name for name in sides[number] if name not in absent]
        elif (total := read_whole(text)) is not None:
            if number not in sides:
                raise Refused("not_a_result", _("Side %(side)d has points, but no name.") % {"side": number})
            points[sides[number]] = total
    said = Said(*when, list(sides.values()), points, absent, read_yes(record["time_ran_out"]), members)
    _check_points(said, tournament)
    return said


def _names(*cells: str) -> list[str]:
    return [" ".join(cell.split()) for cell in cells if not is_nothing(cell)]


def _is_bye(text: str) -> bool:
    return bool(_BYE.fullmatch(folded(text)))


def _is_bye_for_a_side(cells: dict[int, list[str]], totals: dict[int, str]) -> bool:
    """A pair may well be called Libre. If it has scored, it is no bye."""
    return any(
        folded(names[0]) == "bye" or (_is_bye(names[0]) and is_nothing(totals.get(number, "")))
        for number, names in cells.items()
    )


def _totals(record: Record, named: Sequence[int]) -> dict[int, str]:
    in_columns = {number: record[f"points_{number}"] for number in range(1, len(SIDES) + 1)}
    if any(in_columns.values()) or is_nothing(record["score"]) or _is_bye(record["score"]):
        return in_columns
    written = re.split(r"\s*[-–—:/]\s*", record["score"])
    if len(written) != len(named):
        raise Refused("not_a_result", _("A score needs the points of each side, like 100-61."))
    return dict(zip(named, written, strict=True))


def _side(names: Sequence[str], tournament: Tournament) -> Side:
    if tournament.format != Tournament.Format.ROTATING_PARTNERS:
        return (" / ".join(names),)
    if len(names) == 1:
        names = names[0].split(" / ") if names[0].count(" / ") == 1 else split_names(names[0])
    if len(names) != 2:
        raise Refused("not_a_pair", _("Write a pair as two names, like “Ana / Luis”, or in two columns."))
    return tuple(name.strip() for name in names)


def _named(text: str, names: Sequence[str]) -> Sequence[str]:
    """Those of the row's entrants who make up this text. A name may itself be two, so the text can't just be split."""

    def parts(*texts: str) -> set[str]:
        return {" ".join(part.split()) for one in texts for part in _BETWEEN_NAMES.split(one.casefold())}

    if is_nothing(text):
        return ()
    for count in range(1, len(names) + 1):
        if found := next((some for some in combinations(names, count) if parts(*some) == parts(text)), None):
            return found
    raise Refused("not_in_row", _("“%(text)s” is absent, but isn't one of this row's sides.") % {"text": text[:100]})


def _check_sides(sides: Sequence[Side], tournament: Tournament) -> None:
    if len(sides) > 2 and tournament.format != Tournament.Format.TABLES:
        message = _("Two sides meet in this tournament, and this row has %(count)d.")
        raise Refused("too_many_sides", message % {"count": len(sides)})
    names = [name.casefold() for side in sides for name in side]
    if len(set(names)) < len(names):
        raise Refused("twice_in_a_row", _("Somebody is in this row twice."))


def _check_points(said: Said, tournament: Tournament) -> None:
    present = [side for side in said.sides if set(side).isdisjoint(said.absent)]
    if said.absent and not said.points:
        return
    if len(present) < 2 or not said.points.keys() <= set(present):
        raise Refused("points_and_forfeit", _("A forfeit has no points. Leave them empty."))
    if len(said.points) < len(present):
        raise Refused("not_a_result", _("A result needs the points of each side."))
    table = tournament.table if tournament.table.pairs else Table(len(present), pairs=False)
    with engine_refusals():
        check_totals(tournament.rules, table, list(said.points.values()), time_ran_out=said.time_ran_out)
