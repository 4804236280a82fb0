"""A captain's sheet for one night: a row for each match."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league.models import Entrant, Fixture, FixtureMatch
from league.services.captains import Handed, Score, own_side_first, side_in
from matches.forms.fields import NumberField
from matches.models import Match


@dataclass(frozen=True)
class Row:
    leg: FixtureMatch
    side: int
    standing: Score | None
    opponents: list[str]
    """Empty until their captain has named them."""

    @property
    def awaits_us(self) -> bool:
        return self.leg.match.status == Match.Status.UNCONFIRMED and self.leg.match.ended_by != self.side

    @property
    def is_final(self) -> bool:
        return self.leg.match.status not in Match.IN_PLAY

    @property
    def takes_players(self) -> bool:
        return not self.is_final or (self.side not in self.leg.named_sides and self.leg.match.result is not None)


class NightForm(forms.Form):
    def __init__(self, *args: Any, entrant: Entrant, fixture: Fixture, **kwargs: Any):
        super().__init__(*args, **kwargs)
        self.roster = {member.player_id: member.player for member in entrant.members.select_related("player")}
        self.known = dict(self.roster)
        legs = fixture.legs.filter(discarded=False).select_related("match").prefetch_related("match__seats__player")
        self.rows = [self._add_row(leg, side_in(leg, entrant)) for leg in legs if [entrant.pk] in leg.entrants]

    def _add_row(self, leg: FixtureMatch, side: int) -> Row:
        match, number = leg.match, leg.number
        seats = {one: [seat for seat in match.seats.all() if match.table.side_of(seat.number) == one] for one in (1, 2)}
        opponents = [str(seat) for seat in seats[3 - side]] if 3 - side in leg.named_sides else []
        row = Row(leg, side, own_side_first(match.points, side), opponents)
        # Whoever played stays named, even if they have left the roster since.
        named = {seat.player.pk: seat.player for seat in seats[side] if seat.player and side in leg.named_sides}
        names = self.roster | named
        self.known |= names
        for place, seat in enumerate(seats[side], 1):
            self.fields[f"player_{number}{'b' * (place > 1)}"] = forms.TypedChoiceField(
                label=_("Player") if place == 1 else _("Partner"),
                choices=[("", "–"), *((pk, str(name)) for pk, name in names.items())],
                coerce=int,
                required=False,
                disabled=not row.takes_players,
                initial=seat.player_id if side in leg.named_sides else None,
                error_messages={"invalid_choice": _("Only players on your roster can be named.")},
            )
        for name, label, points in zip(
            ("ours", "theirs"), (_("Us"), _("Them")), row.standing or (None, None), strict=True
        ):
            self.fields[f"{name}_{number}"] = NumberField(
                label=label, required=False, initial=points, disabled=row.is_final
            )
            self.fields[f"seen_{name}_{number}"] = NumberField(required=False, initial=points, widget=forms.HiddenInput)
        if match.rules.minutes and not row.is_final:
            self.fields[f"time_{number}"] = forms.BooleanField(label=_("Time ran out"), required=False)
        return row

    def shown(self) -> list[tuple[Row, list[forms.BoundField], list[forms.BoundField]]]:
        def fields(*names: str) -> list[forms.BoundField]:
            return [self[name] for name in names if name in self.fields]

        return [
            (row, fields(f"player_{n}", f"player_{n}b"), fields(f"ours_{n}", f"theirs_{n}", f"time_{n}"))
            for row in self.rows
            for n in [row.leg.number]
        ]

    def catch_up(self) -> None:
        """Keep what was typed. A score that wasn't touched becomes the one that stands now."""
        self.data = data = dict(self.data.items())
        for row in self.rows:
            names = [f"{name}_{row.leg.number}" for name in ("ours", "theirs")]
            is_untouched = all(data.get(name, "") == data.get(f"seen_{name}", "") for name in names)
            for name, points in zip(names, row.standing or ("", ""), strict=True):
                data |= dict.fromkeys((f"seen_{name}", name) if is_untouched else (f"seen_{name}",), str(points))

    def clean(self) -> None:
        if self.errors:
            return
        self.lines = []
        for row in self.rows:
            number = row.leg.number
            players = self._all(_("Name both players, or neither."), f"player_{number}", f"player_{number}b")
            score = self._all(_("Type both scores."), f"ours_{number}", f"theirs_{number}")
            seen = tuple(self.cleaned_data[f"seen_{name}_{number}"] for name in ("ours", "theirs"))
            if row.is_final and self.data.get(f"ours_{number}", "").strip() and self._differs(row):
                self.add_error(f"ours_{number}", _("This result is final. Only the organiser can change it now."))
            self.lines.append(
                Handed(
                    number,
                    [self.known[pk] for pk in players or ()] if row.takes_players else (),
                    None if row.is_final else score,
                    None if None in seen else seen,
                    self.cleaned_data.get(f"time_{number}", False),
                )
            )

    def _differs(self, row: Row) -> bool:
        """Whether a page that was opened before the result became final has sent another score."""
        try:
            sent = [NumberField().clean(self.data.get(f"{name}_{row.leg.number}")) for name in ("ours", "theirs")]
        except forms.ValidationError:
            return True
        return tuple(sent) != row.standing

    def _all(self, message: Any, *names: str) -> tuple[int, ...] | None:
        values = {name: self.cleaned_data[name] for name in names if name in self.fields}
        missing = [name for name, value in values.items() if value in (None, "")]
        if 0 < len(missing) < len(values):
            self.add_error(missing[0], message)
        return None if missing else tuple(values.values())
