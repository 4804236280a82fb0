from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from matches.engine import Refusal
from matches.engine.reading import read_number


class NumberField(forms.IntegerField):
    """A whole number in the digits of any script. A text box, because a browser's number box drops Bengali digits."""

    widget = forms.TextInput
    default_error_messages = {"invalid": _("Type a whole number, such as 21.")}

    def to_python(self, value: Any) -> int | None:
        if value is None or not str(value).strip():
            return None
        try:
            return read_number(value, "")
        except Refusal as refusal:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid") from refusal

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"inputmode": "numeric", "autocomplete": "off"}
