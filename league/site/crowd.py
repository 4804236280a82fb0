"""Giving everybody who watches a public page one copy of it, ready packed."""

import time
from dataclasses import dataclass, field

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict

from clubs.languages import asked_for
from clubs.pages import unchanged
from clubs.shared import Shared

from .middleware import View

WATCHED = ("/tournaments/", "/seasons/")
LIFETIME = 60
"""Seconds. A little on a page changes with time alone, such as which tables are late."""
_PART_OF_THE_PAGE = {"as_of", "draw", "lang"}
_PERSONAL_COOKIES = {settings.SESSION_COOKIE_NAME, "messages"}


@dataclass(frozen=True)
class Copy:
    stamp: str
    content: bytes
    headers: dict[str, str]
    made_at: float = field(default_factory=time.monotonic)


_copies = Shared[Copy](most=64)


def share_public_pages(get_response: View) -> View:
    """It checks its copy as a browser would, by asking for the page with the copy's stamp."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "GET" or not request.path.startswith(WATCHED) or request.path.endswith("/projector/"):
            return get_response(request)  # A projector's clock counts down from the moment at which its page is made.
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
            stamp = getattr(response, "stamp", None)
            is_shared = stamp and response.status_code == 200 and not response.cookies
            return Copy(str(stamp), response.content, dict(response.headers)) if is_shared else None

        packs = "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", "")
        site = request.scheme, request.META.get("HTTP_HOST")
        copy = _copies.get((*site, request.path, *query.items(), asked_for(request), packs), refresh)
        if copy and copy.stamp == since:
            return unchanged()
        if own or copy is None:
            return own[0]
        return HttpResponse(copy.content, headers=copy.headers)

    return middleware
