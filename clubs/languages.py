"""Which language a request is answered in. Nothing here reads the database or the session."""

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "es": "Español", "bn": "বাংলা"}
"""Each under its own name, so that a reader can find theirs on a page that they can't read."""
COOKIE = "language"


def language_for(request: HttpRequest, club_default: str = ENGLISH) -> str:
    """The reader's choice, else their browser's, else the club's. A key of `LANGUAGES`."""
    return asked_for(request) or (club_default if club_default in LANGUAGES else ENGLISH)


def asked_for(request: HttpRequest) -> str | None:
    chosen = () if is_api(request) else (request.GET.get("lang"), request.COOKIES.get(COOKIE))
    accepted = parse_accept_lang_header(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))
    liked = (tag.partition("-")[0] for tag, weight in accepted if weight > 0)
    return next((code for code in (*chosen, *liked) if code in LANGUAGES), None)


def follow_club(request: HttpRequest, club_default: str) -> None:
    """A view calls this as soon as it knows whose page it is, before it words anything or makes a stamp."""
    translation.activate(locale_of(language_for(request, club_default)))


def locale_of(language: str) -> str:
    return settings.LANGUAGE_CODE if language == ENGLISH else language


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
