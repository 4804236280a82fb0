"""Giving everybody who watches a public page, or reads the standings from the API, one copy of it, ready packed."""

import re
import time
from dataclasses import dataclass, field

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.cache import get_conditional_response

from clubs.languages import asked_for
from clubs.pages import unchanged
from clubs.shared import Shared

from .middleware import View

LIFETIME = 60
"""Seconds. A little on a page changes with time alone, such as which tables are late."""
# Not a projector, whose clock counts down from the moment at which its page is made.
_WATCHED = re.compile(r"/(tournaments|seasons)/(?!.*/projector/$)")
_API_STANDINGS = re.compile(r"/api/v1/tournaments/[0-9]+/standings/$")
_PART_OF_THE_PAGE = {"as_of", "draw", "lang"}
_PERSONAL_COOKIES = {settings.SESSION_COOKIE_NAME, "messages"}
_PART_OF_THE_CALL = ("QUERY_STRING", "HTTP_AUTHORIZATION", "HTTP_ACCEPT", "HTTP_ACCEPT_LANGUAGE", "HTTP_ORIGIN")


@dataclass(frozen=True)
class Copy:
    stamp: str
    content: bytes
    headers: dict[str, str]
    made_at: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, response: HttpResponse, stamp: str | None) -> "Copy | None":
        is_shared = stamp and response.status_code == 200 and not response.cookies
        return cls(str(stamp), response.content, dict(response.headers)) if is_shared else None

    def as_response(self) -> HttpResponse:
        return HttpResponse(self.content, headers=self.headers)


_pages, _answers = Shared[Copy](most=64), Shared[Copy](most=32)


def share_public_pages(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and _WATCHED.match(request.path):
            return _page(request, get_response)
        if request.method == "GET" and _API_STANDINGS.match(request.path):
            return _answer(request, get_response)
        return get_response(request)

    return middleware


def _page(request: HttpRequest, get_response: View) -> HttpResponse:
    """It checks its copy as a browser would, by asking for the page with the copy's stamp."""
    query = request.GET.dict()
    since = query.pop("since", None)
    if query.keys() - _PART_OF_THE_PAGE or _PERSONAL_COOKIES & request.COOKIES.keys():
        return get_response(request)
    own: list[HttpResponse] = []

    def refresh(copy: Copy | None) -> Copy | None:
        if copy:
            request.GET = QueryDict(mutable=True)  # type: ignore[assignment]
            request.GET.update({**query, "since": copy.stamp if time.monotonic() < copy.made_at + LIFETIME else ""})
        response = get_response(request)
        if copy and response.status_code == 204:
            return copy
        own.append(response)
        return Copy.of(response, getattr(response, "stamp", None))

    copy = _pages.get((*_place(request), *query.items(), asked_for(request)), refresh)
    if copy and copy.stamp == since:
        return unchanged()
    return copy.as_response() if copy and not own else own[0]


def _answer(request: HttpRequest, get_response: View) -> HttpResponse:
    """The token is part of the key, so a copy goes only to whoever was given it a moment ago."""
    own: list[HttpResponse] = []

    def refresh(copy: Copy | None) -> Copy | None:
        own.append(response := get_response(request))
        if (
            copy
            and response.status_code == 304
            and copy.stamp.removeprefix("W/") == response["ETag"].removeprefix("W/")
        ):
            return copy
        return Copy.of(response, response.get("ETag"))

    copy = _answers.get((*_place(request), *map(request.META.get, _PART_OF_THE_CALL)), refresh)
    if own or copy is None:
        return own[0]
    whole = copy.as_response()
    return get_conditional_response(request, copy.stamp, response=whole) or whole


def _place(request: HttpRequest) -> tuple[object, ...]:
    packs = "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", "")
    return request.scheme, request.META.get("HTTP_HOST"), request.path, packs
