from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from clubs.models import Club, Player
from league.exchange import archive
from league.exchange.files import MAX_BYTES
from league.exchange.imports import Kind
from league.models import Tournament


class ImportForm(forms.Form):
    kind = forms.TypedChoiceField(label=_("What is in it?"), choices=Kind.choices, coerce=Kind)
    tournament = forms.ModelChoiceField(
        Tournament.objects.none(),
        label=_("Tournament"),
        required=False,
        widget=forms.Select({"data-shown-for": "entrants results"}),
    )
    file = forms.FileField(
        label=_("File"), required=False, help_text=_("XLSX, CSV or text, up to 10 MB and 50,000 rows.")
    )
    text = forms.CharField(label=_("Or paste it"), required=False, strip=False, widget=forms.Textarea({"rows": 6}))

    def __init__(self, *args: Any, club: Club, **kwargs: Any):
        super().__init__(*args, **kwargs)
        tournament = self.fields["tournament"]
        assert isinstance(tournament, forms.ModelChoiceField)
        tournament.queryset = Tournament.objects.filter(club=club, job=None).order_by("-pk")

    def clean(self) -> None:
        if self.errors:
            return
        said = self.cleaned_data
        said["data"] = said["file"].read(MAX_BYTES + 1) if said["file"] else said["text"].encode()
        if not said["data"].strip():
            self.add_error("file", _("Choose a file, or paste its rows."))
        if said["kind"] not in (Kind.ENTRANTS, Kind.RESULTS):
            said["tournament"] = None
        elif said["tournament"] is None:
            self.add_error("tournament", _("Say which tournament this is for."))


class ArchiveForm(forms.Form):
    archive = forms.FileField(
        label=_("Archive"),
        help_text=_("It becomes a new club, which you run. This club stays as it is."),
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )

    def clean_archive(self) -> bytes:
        return self.cleaned_data["archive"].read(archive.MAX_BYTES + 1)


class PlayerChoice(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.name} {obj.email or obj.external_id or f'#{obj.pk}'}"


class MergeForm(forms.Form):
    def __init__(self, *args: Any, club: Club, **kwargs: Any):
        super().__init__(*args, **kwargs)
        players = Player.objects.people().filter(club=club).order_by("sort_name", "pk")
        self.fields["keep"] = PlayerChoice(players, label=_("Keep"))
        self.fields["duplicate"] = PlayerChoice(players, label=_("The duplicate, which goes"))
