"""Telling which of the club's players a row means."""

import re
from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from clubs.errors import Refused
from clubs.models import Club, Player
from clubs.services.players import save_players
from clubs.text import clean_text, folded

from .columns import Record
from .preview import Preview, Status
from .values import read_email, read_name

NEW = "new"


class Directory:
    """The club's players by name, with those that the import is about to add."""

    def __init__(self, club: Club, preview: Preview):
        self.club, self.preview = club, preview
        self.members = list(club.players.people().order_by("pk"))
        self.to_save: list[Player] = []
        self._by_name: dict[str, list[Player]] = defaultdict(list)
        self._alike: dict[str, Player] = {}
        for member in self.members:
            self._by_name[member.name.casefold()].append(member)
            self._alike.setdefault(likeness(member.name), member)

    def called(self, name: str) -> list[Player]:
        return self._by_name[name.casefold()]

    def find(self, row: int, text: str) -> Player:
        """The one player with this name, who is new if there is none."""
        name = read_name(text)
        return self.choose(row, name, self.called(name), key=f"who-{name.casefold()}") or self.add(name)

    def choose(self, row: int, name: str, candidates: Sequence[Player], *, key: str) -> Player | None:
        """Ask where there is a doubt. None is somebody new."""
        if len(candidates) == 1:
            return candidates[0]
        message, default = _("The club has %(count)d players called %(name)s. Which is this?"), None
        if not candidates and (alike := self._alike.get(likeness(name))):
            candidates, message, default = [alike], _("Is %(name)s the club's %(other)s?"), NEW
        if not candidates:
            return None
        options = {str(one.pk): f"{one.name} {one.email or one.external_id or f'#{one.pk}'}" for one in candidates}
        said = {"count": len(candidates), "name": name, "other": candidates[0].name}
        answer = self.preview.ask(row, key, message % said, {**options, NEW: _("Somebody new")}, default)
        return next((one for one in candidates if str(one.pk) == (answer or str(candidates[0].pk))), None)

    def looks_known(self, name: str) -> bool:
        return likeness(name) in self._alike

    def add(self, name: str, email: str = "", external_id: str = "", *, findable: bool = True) -> Player:
        player = Player(club=self.club, name=name, email=email, external_id=external_id)
        self.to_save.append(player)
        if findable:
            self._by_name[name.casefold()] = [player]
        return player

    def save(self) -> None:
        save_players(self.club, self.to_save)


def likeness(name: str) -> str:
    """The same for "Peña, José" and "jose pena"."""
    return " ".join(sorted(re.sub("[-–,.'’]", " ", folded(name)).split()))


def import_players(directory: Directory, records: Sequence[Record]) -> None:
    preview = directory.preview
    by_id = {member.external_id: member for member in directory.members if member.external_id}
    people = _read_people(records, preview)
    # Those whom an id or an address pins down go first, so that a namesake's row can't claim them.
    sure = {row: _pinned(said, by_id, directory.called(said.name)) for row, said in people.items()}
    claimed = {member.pk for member in sure.values() if member}
    for row, said in people.items():
        free = [
            one
            for one in directory.called(said.name)
            if one.pk not in claimed and not (one.external_id and said.external_id)
        ]
        if len(free) > 1 and not (said.email or said.external_id):
            free = free[:1]  # The row says nothing about them, so it can't matter which of them it means.
        member = sure[row] or directory.choose(row, said.name, free, key=f"who-{row}")
        if member is None:
            directory.add(said.name, said.email, said.external_id, findable=False)
            is_alike = not directory.called(said.name) and directory.looks_known(said.name)
            preview.say(row, Status.DUPLICATE if is_alike else Status.NEW, said.name)
        else:
            claimed.add(member.pk)
            _update(directory, row, member, said, renames=member is by_id.get(said.external_id))


def _read_people(records: Sequence[Record], preview: Preview) -> dict[int, Player]:
    """By row, without the rows that repeat an earlier one."""
    people = {}
    first_rows: dict[tuple[str, str, str], int] = {}
    id_rows: dict[str, int] = {}
    for record in records:
        with preview.reading(record.row):
            external_id = clean_text(record["external_id"], required=False)
            said = Player(name=read_name(record.name), email=read_email(record["email"]), external_id=external_id)
            first = first_rows.setdefault((said.name.casefold(), said.email.casefold(), external_id), record.row)
            if first != record.row and _is_one_person(said, record.row, first, preview):
                text = _("%(name)s, as in row %(row)d") % {"name": said.name, "row": first}
                preview.say(record.row, Status.DUPLICATE, text)
                continue
            if external_id and (taken := id_rows.setdefault(external_id, record.row)) != record.row:
                raise Refused("same_id", _("Row %(row)d has the id %(id)s too.") % {"row": taken, "id": external_id})
            people[record.row] = said
            preview.players.append({"name": said.name, "email": said.email})
    return people


def _is_one_person(said: Player, row: int, first: int, preview: Preview) -> bool:
    if said.email or said.external_id:
        return True
    message = _("%(name)s is in row %(row)d too. Is that one person, or two?") % {"name": said.name, "row": first}
    return preview.ask(row, f"twice-{row}", message, {"one": _("One"), "two": _("Two")}) == "one"


def _pinned(said: Player, by_id: dict[str, Player], namesakes: Sequence[Player]) -> Player | None:
    same_address = (one for one in namesakes if said.email and one.email.casefold() == said.email.casefold())
    return by_id.get(said.external_id) or next(
        (one for one in same_address if not (one.external_id and said.external_id)), None
    )


def _update(directory: Directory, row: int, member: Player, said: Player, *, renames: bool) -> None:
    """An empty cell never erases anything."""
    fields = ("name", "email", "external_id") if renames else ("email", "external_id")
    changes = {name: new for name in fields if (new := getattr(said, name)) and new != getattr(member, name)}
    text = ", ".join(f"{getattr(member, name) or '–'} → {new}" for name, new in changes.items())
    directory.preview.say(
        row, Status.CHANGED if changes else Status.SAME, f"{member.name}: {text}" if text else member.name
    )
    if changes:
        vars(member).update(changes)
        directory.to_save.append(member)
