from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from matches.bots import BOTS
from matches.models import ExhibitionSchedule

from .rules import RulesForm

TABLES = {
    "pairs": (_("Two pairs"), 4, True),
    "2": (_("Two, each alone"), 2, False),
    "3": (_("Three, each alone"), 3, False),
    "4": (_("Four, each alone"), 4, False),
}


def _bot(seat: int, initial: str) -> forms.ChoiceField:
    label = _("Seat %(seat)d") % {"seat": seat}
    return forms.ChoiceField(label=label, choices=[(name, name.capitalize()) for name in BOTS], initial=initial)


class ScheduleForm(RulesForm):
    table = forms.ChoiceField(label=_("Table"), choices=[(key, label) for key, (label, *_rest) in TABLES.items()])
    bot_1, bot_2, bot_3, bot_4 = _bot(1, "heaviest"), _bot(2, "random"), _bot(3, "heaviest"), _bot(4, "random")
    when = forms.DateTimeField(
        label=_("First played at"),
        required=False,
        help_text=_("By the club's clock. Leave it empty to play now."),
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )

    class Meta:
        model = ExhibitionSchedule
        fields = ["club", "name", "repeat", "paused", "public"]

    def __init__(self, *args: Any, **kwargs: Any):
        super().__init__(*args, **kwargs)
        if (schedule := self.instance).pk:
            self.initial.update({f"bot_{seat}": bot for seat, bot in enumerate(schedule.bots, 1)})
            self.initial["table"] = "pairs" if schedule.pairs else str(schedule.players)
            self.initial["when"] = timezone.make_naive(schedule.starts_at, schedule.club.zone).replace(second=0)

    def clean(self) -> dict[str, Any]:
        said, schedule = super().clean(), self.instance
        if self.errors:
            return said
        _label, schedule.players, schedule.pairs = TABLES[said["table"]]
        schedule.bots = [said[f"bot_{seat}"] for seat in range(1, schedule.players + 1)]
        if said["when"] is None:
            schedule.starts_at = timezone.now()
        elif "when" in self.changed_data:
            schedule.starts_at = said["when"].replace(tzinfo=said["club"].zone)
            just_now = timezone.now() - timedelta(minutes=5)
            if schedule.starts_at < just_now and said["repeat"] == ExhibitionSchedule.Repeat.ONCE:
                self.add_error("when", _("That time has passed. Choose a later one, or leave it empty to play now."))
        return said
