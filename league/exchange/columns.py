"""Finding a file's header, and what each of its columns holds."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from clubs.text import folded

from .files import HEADER_WITHIN, Row, check_row_count, readings
from .preview import Preview

SIDES = ("one", "other", "third", "fourth")

_SIDE = "side|pair|team|player|entrant|lado|pareja|equipo|jugador|participante|পক্ষ|জুটি|দল|খেলোয়াড়"
_POINTS = "points|score|pts|puntos|tantos|পয়েন্ট|স্কোর"
_PARTNER = "partner|companer[oa]|সঙ্গী"
_ONE_OF = f"(?:{_SIDE}|name|nombre|নাম)"


def _in_two_columns(side: str, partner: str) -> str:
    """As in "Player 1b", "Player A2" or "Side 1, player 2"."""
    return f"{_ONE_OF} ?[{side}] ?(?:{_ONE_OF} ?)?[{partner}]"


_HEADINGS = {
    "first_name": "first name|firstname|given name|forename|first|primer nombre|nombres|nombre de pila|প্রথম নাম",
    "last_name": "last name|lastname|surname|family name|last|apellidos?|primer apellido|পদবি|পদবী|শেষ নাম",
    "second_last_name": "segundo apellido|apellido 2",
    "name": (
        "(?:full |player s? ?|member )?names?|players?|members?|entrants?|nombre(?: completo| del jugador)?"
        "|nombres? y apellidos?|jugador(?:a|es| a)?|socio|participantes?|(?:পুরো |পূর্ণ |খেলোয়াড়ের )?নাম|খেলোয়াড়"
    ),
    "email": "e ?mail(?: address)?|mail|correo(?: electronico| e)?|direccion de correo|ই ?মেই?ল(?: ঠিকানা)?",
    "external_id": "external ?id|(?:member|membership|licen[cs]e) (?:id|no|number)|licencia|n(?:o|umero) de socio",
    "pair": "pairs?|pair name|parejas?|জুটি",
    "team": "teams?|team name|equipos?|দল",
    "partner": _PARTNER,
    "one": f"{_ONE_OF} ?[1a]|{_in_two_columns('1a', '1a')}|home|local",
    "other": f"{_ONE_OF} ?[2b]|{_in_two_columns('2b', '1a')}|away|visitante",
    "third": f"{_ONE_OF} ?[3c]",
    "fourth": f"{_ONE_OF} ?[4d]",
    "partner_1": f"(?:{_PARTNER}) ?[1a]|{_in_two_columns('1a', '2b')}",
    "partner_2": f"(?:{_PARTNER}) ?[2b]|{_in_two_columns('2b', '2b')}",
    "members_1": "(?:members|integrantes) ?[1a]",
    "members_2": "(?:members|integrantes) ?[2b]",
    "points_1": f"(?:{_POINTS}) ?[1a]|home (?:{_POINTS})|(?:{_POINTS}) local",
    "points_2": f"(?:{_POINTS}) ?[2b]|away (?:{_POINTS})|(?:{_POINTS}) visitante",
    "points_3": f"(?:{_POINTS}) ?[3c]",
    "points_4": f"(?:{_POINTS}) ?[4d]",
    "absent": "absent|forfeit(?:ed)?(?: by)?|no shows?|ausentes?|অনুপস্থিত",
    "score": "score|result|resultado|marcador|ফলাফল|স্কোর",
    "seed": "seed(?:ing)?|siembra|cabeza de serie|বাছাই",
    "home_club": "(?:home )?club|plays for|ক্লাব",
    "draw": "draw|round|matchday|ronda|jornada|রাউন্ড",
    "date": "date|fecha|তারিখ",
    "time_ran_out": "time ran out|tiempo agotado|সময় শেষ",
}
_PATTERNS = {name: re.compile(folded(pattern)) for name, pattern in _HEADINGS.items()}


@dataclass(frozen=True)
class Record:
    row: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def name(self) -> str:
        """From one column, or from two. Beside a surname, "nombre" is the first name."""
        first, last = self["first_name"], f"{self['last_name']} {self['second_last_name']}".strip()
        if first and self["name"]:
            return self["name"]
        return f"{first or self['name']} {last}".strip()


def column_called(heading: str) -> str | None:
    words = folded(re.sub(r"\(.*\)|(?<=[a-z])(?=[A-Z][a-z])", " ", heading[:80]))
    kept = (str(unicodedata.digit(char, char)) if unicodedata.category(char)[0] in "LMN" else " " for char in words)
    plain = " ".join("".join(kept).split())
    return next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(plain)), None)


def records_of(data: bytes, preview: Preview, *, needs: Collection[str]) -> list[Record]:
    """The rows under the header that names the most known columns, among them one that it `needs`."""
    best: tuple[int, list[Row], Iterator[Row], int] | None = None
    bare: list[list[Row]] = []
    for reading in readings(data):
        top = list(islice(reading, HEADER_WITHIN))
        counts = [len(known) if not known.isdisjoint(needs) else 0 for known in (_known(cells) for _row, cells in top)]
        if most := max(counts, default=0):
            at = counts.index(most)
            while most == 1 and counts[at + 1 : at + 2] == [1]:
                at += 1  # A title such as "Players", with the real header under it.
            if best is None or (most, len(top[at][1])) > (best[0], len(best[1][best[3]][1])):
                best = most, top, reading, at
        elif top and best is None:
            bare.append([*top, *reading])
    if best is None:
        return _without_header(bare, preview)
    _most, top, rest, at = best
    return _under(top[at], [*top[at + 1 :], *rest], preview)


def _known(cells: list[str]) -> set[str]:
    return {name for cell in cells if cell and (name := column_called(cell))}


def _columns(headings: list[str]) -> list[str | None]:
    """A plain "Points" after each side is that side's."""
    names = [column_called(heading) for heading in headings]
    sides = {f"partner_{number}": number for number in (1, 2)} | {name: n for n, name in enumerate(SIDES, 1)}
    plain = {
        index: f"points_{sides[before]}"
        for index, (before, heading) in enumerate(zip(names, headings[1:], strict=False), 1)
        if before in sides and re.fullmatch(folded(_POINTS), folded(heading))
    }
    return [plain.get(index, name) for index, name in enumerate(names)] if len(plain) > 1 else names


def _under(header: Row, rows: list[Row], preview: Preview) -> list[Record]:
    check_row_count(len(rows))
    number, headings = header
    columns: dict[str, int] = {}
    for index, (heading, name) in enumerate(zip(headings, _columns(headings), strict=True)):
        if name and columns.setdefault(name, index) != index:
            first = columns[name]
            message = _("“%(one)s” and “%(other)s” look like the same column. Which is the right one?")
            said = {"one": headings[first], "other": heading}
            options = {str(at + 1): f"{headings[at]} ({at + 1})" for at in (first, index)}
            columns[name] = int(preview.ask(number, f"column-{name}-{index}", message % said, options) or first + 1) - 1
        elif heading and not name:
            preview.unused_columns.append(heading)
    records = []
    for row, cells in rows:
        if any(cells[len(headings) :]):
            message = _("It has more cells than the header. A name with a comma in it needs quotation marks.")
            preview.wrong(row, "too_many_cells", message)
        elif cells != headings:
            found = {name: cells[index] for name, index in columns.items() if index < len(cells) and cells[index]}
            records.append(Record(row, found))
    return records


def _without_header(ways: list[list[Row]], preview: Preview) -> list[Record]:
    """A bare list: a name on each row, perhaps with a number before it and an e-mail address beside it."""
    records, rows = [], max(ways, key=lambda rows: sum(len(cells) for _row, cells in rows), default=[])
    check_row_count(len(rows))
    for row, cells in rows:
        emails = [cell for cell in cells if "@" in cell][:1]
        texts = [cell for cell in cells if cell not in emails and any(map(str.isalpha, cell))]
        if len(texts) > 1:
            message = _(
                "There is no header that Tranca knows, and this row has “%(one)s” and “%(other)s”. What are they?"
            )
            options = {
                "name": _("One name"),
                "surname-first": _("A surname, and then a first name"),
                "pair": _("A pair"),
            }
            answer = preview.ask(row, "columns", message % {"one": texts[0], "other": texts[1]}, options)
            texts = [(" / " if answer == "pair" else " ").join(texts[::-1] if answer == "surname-first" else texts)]
        name = re.sub(r"^\d{1,4}[.)] +|^[-*•] +", "", "".join(texts))
        records.append(Record(row, {"name": name, "email": "".join(emails)}))
    return records
