"""Choosing a rule set, and changing any of its lines."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from matches.engine import PRESETS, Refusal, read_rules
from matches.engine.rules import OPTIONS
from matches.wording import RULE_CHOICES

from .fields import NumberField


def _line(name: str, label: Any) -> forms.ChoiceField:
    choices = [("", _("As in the rule set")), *((str(value), RULE_CHOICES[value]) for value in OPTIONS[name])]
    return forms.ChoiceField(label=label, choices=choices, required=False)


class RulesForm(forms.ModelForm):
    """The base of a form for any model that is a `Setting`. An empty line follows the chosen rule set."""

    LINES = (*OPTIONS, "minutes")

    rules = forms.ChoiceField(label=_("Rules"), choices=[(str(preset), RULE_CHOICES[preset]) for preset in PRESETS])
    target = NumberField(label=_("Target"), required=False, help_text=_("Empty: 100, or 200 by federation rules."))
    minutes = NumberField(label=_("Time limit in minutes"), required=False, help_text=_("0 for none."))
    first_round = _line("first_round", _("The first round"))
    later_opener = _line("later_opener", _("Later rounds are opened by"))
    pair_scores = _line("pair_scores", _("A pair scores"))
    block_compares = _line("block_compares", _("A block compares"))
    tied_block = _line("tied_block", _("A tied block"))

    def __init__(self, *args: Any, **kwargs: Any):
        super().__init__(*args, **kwargs)
        rules = self.instance.rules
        usual = PRESETS[rules.preset].as_json()
        changed = {name: value or 0 for name, value in rules.as_json().items() if value != usual[name]}
        self.initial.update({"rules": str(rules.preset), **changed})

    def clean(self) -> dict[str, Any]:
        super().clean()
        said = self.cleaned_data
        lines = {name: said[name] for name in ("target", *self.LINES) if said.get(name) not in (None, "")}
        if lines.get("minutes") == 0:
            lines["minutes"] = None
        try:
            self.instance.rule_lines = read_rules({"preset": said.get("rules", "express"), **lines}).as_json()
        except Refusal as refusal:
            self.add_error(refusal.field, refusal.message(gettext))
        return said
