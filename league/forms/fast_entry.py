import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from matches.engine import PaperLine
from matches.forms.fields import NumberField

MAX_LINES = 200


class FastEntryForm(forms.Form):
    table = NumberField(label=_("Table"), min_value=1, max_value=9999)
    match = NumberField(required=False, widget=forms.HiddenInput)
    time_ran_out = forms.BooleanField(label=_("Time ran out before the target"), required=False)
    rounds = forms.CharField(
        label=_("The paper sheet, one round on each line"),
        help_text=_(
            "The side that won (0 for nobody), its points, and its running total as written: 1 21 21. "
            "An empty line sends it."
        ),
        required=False,
        widget=forms.Textarea({"rows": 8, "inputmode": "numeric"}),
    )

    def __init__(self, *args: Any, sides: int, **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.sides = [f"points_{side}" for side in range(1, sides + 1)]
        for side, name in enumerate(self.sides, 1):
            self.fields[name] = NumberField(label=_("Side %(side)d") % {"side": side}, required=False)

    def points_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.sides]

    @property
    def points(self) -> list[int]:
        return [self.cleaned_data[name] for name in self.sides if self.cleaned_data[name] is not None]

    def clean_rounds(self) -> list[PaperLine]:
        written = self.cleaned_data["rounds"].splitlines()
        if len(written) > MAX_LINES:
            raise forms.ValidationError(_("No sheet has that many rounds."))
        return [_read_line(number, line) for number, line in enumerate(written, 1)]

    def clean(self) -> None:
        if self.errors:
            return
        typed = [self.cleaned_data[name] is not None for name in self.sides]
        if (any(typed) or not self.cleaned_data["rounds"]) and not all(typed[: max(sum(typed), 2)]):
            self.add_error(self.sides[typed.index(False)], _("Type this side's final score."))


def _read_line(number: int, line: str) -> PaperLine:
    parts = re.findall(r"[^\s,;+=.]+", line)
    numbers = [int(part) for part in parts if part.isdecimal() and len(part) < 6]
    if len(numbers) == len(parts) and (len(numbers) in (2, 3) or numbers == [0]):
        winner, points, *total = (*numbers, 0)[: max(len(numbers), 2)]
        return PaperLine(winner or None, points, *total)
    message = _("Line %(number)d: write the side, its points and its running total, like 1 21 21.")
    raise forms.ValidationError(message % {"number": number})
