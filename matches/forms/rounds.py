"""The forms that write on a sheet. They only read what was typed: the engine judges it."""

import secrets
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from clubs.text import REASON_LENGTH
from matches.engine import FULL_SET, Level, Refusal, RoundReport, Sheet, Tile, read_report, read_tile
from matches.engine.rules import TiedBlock
from matches.engine.tiles import split_tiles

from .fields import NumberField

NOBODY = 0
"""The choice for a round that nobody won, or in which nobody went out."""


def reason_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(label=_("Reason"), max_length=REASON_LENGTH, required=required)


def _choice(label: Any, widget: type[forms.Widget] = forms.RadioSelect) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, coerce=int, empty_value=None, required=False, widget=widget)


def _offer(form: forms.Form, name: str, choices: list[tuple[Any, Any]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices


class VersionForm(forms.Form):
    """What every button on a sheet sends, so that a stale page changes nothing."""

    version = NumberField(widget=forms.HiddenInput)


class UndoForm(VersionForm):
    number = NumberField(widget=forms.HiddenInput)


class VoidForm(VersionForm):
    reason = reason_field()


class DisputeForm(forms.Form):
    number = forms.TypedChoiceField(label=_("Which round?"), coerce=int)
    note = forms.CharField(label=_("What is wrong?"), max_length=REASON_LENGTH)

    def __init__(self, *args: Any, sheet: Sheet, **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.auto_id = "dispute_%s"
        _offer(self, "number", [(entry.number, entry.number) for entry in reversed(sheet.entries)])


class RoundForm(forms.Form):
    LEVELS = {Level.POINTS: _("Points"), Level.PIPS: _("Pips"), Level.TILES: _("Tiles")}

    number = NumberField(widget=forms.HiddenInput)
    # Left out of a round that a phone queued behind another, when it couldn't know the version to come.
    version = NumberField(widget=forms.HiddenInput, required=False)
    report_id = forms.CharField(widget=forms.HiddenInput, max_length=64, initial=lambda: secrets.token_hex(8))
    level = forms.ChoiceField(choices=[(str(level), name) for level, name in LEVELS.items()], initial="points")
    winner = _choice(_("Who won the round?"))
    out = _choice(_("Who went out?"))
    points = NumberField(label=_("Points"), required=False, widget=forms.TextInput({"placeholder": " "}))
    opener = _choice(_("Who opened this round?"), forms.Select)
    age = NumberField(required=False, min_value=0)
    sure = forms.BooleanField(required=False)

    knows_opener = False
    """Whether the sheet can tell who opened, so that the form needn't ask."""
    blank_look = ""
    """Stands for all that an empty form shows. Drawing its fields is half of a sheet's cost, so they are kept."""
    doubt = ""
    """Why the reader is asked whether they are sure."""
    is_stale = False
    """Whether the sheet moved on after this form was opened."""

    def __init__(self, *args: Any, sheet: Sheet, seats: Sequence[str], sides: Sequence[str], **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.seats = sheet.table.seats
        tie = [(NOBODY, _("Nobody: a tied block"))] if sheet.rules.tied_block is TiedBlock.NOBODY_SCORES else []
        _offer(self, "winner", [*enumerate(sides, 1), *tie])
        _offer(self, "out", [*enumerate(seats, 1), (NOBODY, _("Nobody: blocked"))])
        _offer(self, "opener", [("", _("Not noted")), *enumerate(seats, 1)])
        for seat, name in enumerate(seats, 1):
            self.fields[f"pips_{seat}"] = NumberField(label=name, required=False)
            self.fields[f"left_{seat}"] = forms.CharField(
                label=name, required=False, max_length=100, widget=forms.TextInput({"autocomplete": "off"})
            )

    def catch_up(self, *, number: int, version: int) -> None:
        """Keep what was typed and the errors, but aim the next send at the sheet as it now stands."""
        self.data = {
            **dict(self.data.items()),
            "number": number,
            "version": version,
            "report_id": self["report_id"].initial,
        }

    def pips_fields(self) -> list[forms.BoundField]:
        return [self[f"pips_{seat}"] for seat in self.seats]

    def tiles_to_tap(self) -> list[Tile]:
        """The set in four rows of seven: sixes, fives, fours and threes, with the lowest filling the rows out."""
        by_high = [[tile for tile in reversed(FULL_SET) if tile.high == high] for high in range(7)]
        return [tile for high in (6, 5, 0, 4, 1, 3, 2) for tile in by_high[high]]

    def left_fields(self) -> list[forms.BoundField]:
        return [self[f"left_{seat}"] for seat in self.seats]

    def clean(self) -> None:
        level = self.cleaned_data.get("level")
        for name, tab in self._fields_of_one_level().items():
            if tab != level:
                self.errors.pop(name, None)  # The reader can't see that tab, and its fields aren't used.
        if level and not self.errors:
            evidence = {Level.POINTS: self._points, Level.PIPS: self._pips, Level.TILES: self._tiles}[level]()
            if not self.errors:
                shared = {name: self.cleaned_data[name] for name in ("number", "opener", "points")}
                self.report: RoundReport = read_report(shared | evidence)

    def _points(self) -> dict[str, Any]:
        winner = self.cleaned_data["winner"]
        if winner is None:
            self.add_error("winner", _("Choose who won."))
        elif winner != NOBODY and self.cleaned_data["points"] is None:
            self.add_error("points", _("Type the points that they scored."))
        return {"winner": winner or None}

    def _pips(self) -> dict[str, Any]:
        out, pips = self.cleaned_data["out"], [self.cleaned_data[f"pips_{seat}"] for seat in self.seats]
        if out is None:
            self.add_error("out", _("Choose who went out, or that the round was blocked."))
            return {}
        for seat in self.seats:
            if pips[seat - 1] is None and seat != out:
                self.add_error(f"pips_{seat}", _("Type the pips left in this hand."))
        return {"out": out or None, "pips": [count or 0 for count in pips]}

    def _tiles(self) -> dict[str, Any]:
        hands = []
        for seat in self.seats:
            try:
                hands.append([str(read_tile(tile)) for tile in split_tiles(self.cleaned_data[f"left_{seat}"])])
            except Refusal as refusal:
                self.add_error(f"left_{seat}", refusal.message(gettext))
        return {"left": hands}

    def _fields_of_one_level(self) -> dict[str, Level]:
        return {
            "winner": Level.POINTS,
            "out": Level.PIPS,
            **{f"pips_{seat}": Level.PIPS for seat in self.seats},
            **{f"left_{seat}": Level.TILES for seat in self.seats},
        }


class CorrectionForm(RoundForm):
    reason = reason_field()


def as_typed(report: RoundReport) -> dict[str, Any]:
    """A stored report, as the initial values of a form that corrects it."""
    if report.left is not None:
        left = {f"left_{seat}": " ".join(map(str, hand)) for seat, hand in enumerate(report.left, 1)}
        return {"level": "tiles", **left}
    if report.pips is not None:
        pips = {f"pips_{seat}": count for seat, count in enumerate(report.pips, 1)}
        return {"level": "pips", "out": report.out or NOBODY, **pips}
    return {"level": "points", "winner": report.winner or NOBODY, "points": report.points}


class TotalsForm(VersionForm):
    time_ran_out = forms.BooleanField(label=_("Time ran out before the target"), required=False)
    reason = reason_field(required=False)

    def __init__(self, *args: Any, sides: Sequence[str], **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.sides = [f"points_{side}" for side in range(1, len(sides) + 1)]
        self.fields.update({field: NumberField(label=name) for field, name in zip(self.sides, sides, strict=True)})

    def points_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.sides]

    @property
    def points(self) -> list[int]:
        return [self.cleaned_data[name] for name in self.sides]
