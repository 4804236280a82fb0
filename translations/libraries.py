"""The messages of Django and DRF that Tranca shows. Where their catalogues have a gap, ours fills it."""

import gettext
import re
from functools import cache
from pathlib import Path

import django

_PACKAGES = Path(django.__file__).parents[1]
_SOURCES = (
    *(f"django/{name}" for name in ("core/validators", "forms/fields", "forms/models", "utils/dates")),
    *(f"django/contrib/auth/{name}" for name in ("forms", "password_validation", "validators")),
    "django/contrib/admin/options",
    *(f"rest_framework/{name}" for name in ("exceptions", "fields", "relations", "serializers")),
)
_LOCALES = ("django/conf", "django/contrib/admin", "django/contrib/auth", "rest_framework")
_NEVER_SHOWN = re.compile(
    r"uuid|ipv[46]|image|slug|duration|decimal|digits? in total|step size|hyperlink|invalid value\.|extension|duplicate"
    r"|inline|domain name|password-based|raw passwords|reset password|set password|path choice|selected|action"
    r"|separated by commas|hold down|history|database|pattern|biginteger|float|user will be able|you may (add|edit)",
    re.IGNORECASE,
)


def sources() -> list[tuple[str, Path]]:
    return [(f"{name}.py", _PACKAGES / f"{name}.py") for name in _SOURCES]


def is_gap(language: str, text: str | tuple[str, ...], context: str | None) -> bool:
    singular = text if isinstance(text, str) else text[0]
    if _NEVER_SHOWN.search(singular) or context == "alt. month":
        return False
    key = f"{context}\x04{singular}" if context else singular
    return (key if isinstance(text, str) else (key, 0)) not in _translated(language)


@cache
def _translated(language: str) -> set[str | tuple[str, int]]:
    found = (gettext.translation("django", _PACKAGES / one / "locale", [language], fallback=True) for one in _LOCALES)
    return {key for translations in found for key in getattr(translations, "_catalog", ())}
