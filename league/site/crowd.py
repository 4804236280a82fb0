"""Giving everybody who watches a public page, or reads the standings from the API, one copy of it, ready packed."""

import re
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict

from clubs.languages import asked_for
from clubs.pages import unchanged
from clubs.shared import Shared

from .middleware import View

LIFETIME = 60
"""Seconds. A little on a page changes with time alone, such as which tables are late."""
# Not a projector, whose clock counts down from the moment at which its page is made.
_PAGES = re.compile(r"/(tournaments|seasons)/(?!.*/projector/$)")
_API_STANDINGS = re.compile(r"/api/v1/tournaments/[0-9]+/standings/$")
_PART_OF_THE_PAGE = {"as_of", "draw", "lang"}
_PERSONAL_COOKIES = {settings.SESSION_COOKIE_NAME, "messages"}
_PART_OF_THE_CALL = ("QUERY_STRING", "HTTP_AUTHORIZATION", "HTTP_ACCEPT", "HTTP_ACCEPT_LANGUAGE", "HTTP_ORIGIN")


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    content: bytes = b""

    def as_response(self) -> HttpResponse:
        return HttpResponse(self.content, status=self.status, headers=dict(self.headers))


@dataclass(frozen=True)
class Copy:
    stamp: str
    """A page's stamp, or an answer's ETag."""
    content: bytes
    headers: list[tuple[str, str]]
    made_at: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, response: HttpResponse, stamp: str | None) -> "Copy | None":
        is_shared = stamp and response.status_code == 200 and not response.cookies
        return cls(str(stamp), response.content, list(response.items())) if is_shared else None

    def as_reply(self, tags_known: str = "") -> Reply:
        if self.stamp in tags_known:
            return Reply(304, [header for header in self.headers if not header[0].startswith("Content-")])
        return Reply(200, self.headers, self.content)


_UNCHANGED = Reply(204, [("Cache-Control", "no-store")])
_pages, _answers = Shared[Copy](most=64), Shared[Copy](most=32)


def share_public_pages(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if key := _key_of_page(request):
            return _page(request, key, get_response)
        if key := _key_of_answer(request):
            return _answer(request, key, get_response)
        return get_response(request)

    return middleware


def held_for(request: HttpRequest) -> Reply | None:
    """What the middleware would answer, if it has a copy that needs no checking."""
    if (key := _key_of_page(request)) and (copy := _pages.held(key)):
        return _UNCHANGED if copy.stamp == request.GET.get("since") else copy.as_reply()
    if (key := _key_of_answer(request)) and (copy := _answers.held(key)):
        return copy.as_reply(request.META.get("HTTP_IF_NONE_MATCH", ""))
    return None


def _key_of_page(request: HttpRequest) -> Hashable:
    if request.method != "GET" or not _PAGES.match(request.path):
        return None
    query = _without_stamp(request)
    if query.keys() - _PART_OF_THE_PAGE or _PERSONAL_COOKIES & request.COOKIES.keys():
        return None
    return *_place(request), *query.items(), asked_for(request)


def _key_of_answer(request: HttpRequest) -> Hashable:
    """The token is part of it, so a copy goes only to whoever was given it a moment ago."""
    if request.method != "GET" or not _API_STANDINGS.match(request.path):
        return None
    return *_place(request), *map(request.META.get, _PART_OF_THE_CALL)


def _place(request: HttpRequest) -> tuple[object, ...]:
    packs = "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", "")
    return request.scheme, request.META.get("HTTP_HOST"), request.path, packs


def _without_stamp(request: HttpRequest) -> dict[str, Any]:
    return {name: value for name, value in request.GET.items() if name != "since"}


def _page(request: HttpRequest, key: Hashable, get_response: View) -> HttpResponse:
    """It checks its copy as a browser would, by asking for the page with the copy's stamp."""
    since, own = request.GET.get("since"), []

    def refresh(copy: Copy | None) -> Copy | None:
        if copy:
            query = QueryDict(mutable=True)
            query.update(_without_stamp(request))
            query["since"] = copy.stamp if time.monotonic() < copy.made_at + LIFETIME else ""
            request.GET = query  # type: ignore[assignment]
        response = get_response(request)
        if copy and response.status_code == 204:
            return copy
        own.append(response)
        return Copy.of(response, getattr(response, "stamp", None))

    copy = _pages.get(key, refresh)
    if copy and copy.stamp == since:
        return unchanged()
    return copy.as_reply().as_response() if copy and not own else own[0]


def _answer(request: HttpRequest, key: Hashable, get_response: View) -> HttpResponse:
    own = []

    def refresh(copy: Copy | None) -> Copy | None:
        own.append(response := get_response(request))
        tag = response.get("ETag", "").removeprefix("W/")
        return copy if copy and response.status_code == 304 and copy.stamp == tag else Copy.of(response, tag)

    copy = _answers.get(key, refresh)
    return copy.as_reply(request.META.get("HTTP_IF_NONE_MATCH", "")).as_response() if copy and not own else own[0]
