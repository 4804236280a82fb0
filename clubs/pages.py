"""What public pages have in common: who may see them, and how they keep themselves fresh."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers


def check_visible(request: HttpRequest, club_id: int, *, public: bool) -> None:
    """What isn't public exists only for its own organisers."""
    if not public and not (request.user.is_authenticated and request.user.clubs.filter(pk=club_id).exists()):
        raise Http404


def private_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For an address that is itself a password: keep it out of caches and search engines."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        response = view(request, **kwargs)
        add_never_cache_headers(response)
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return guarded


def live_page(
    request: HttpRequest, template: str, *, stamp: object, context: Callable[[], dict[str, Any]], status: int = 200
) -> HttpResponse:
    """A page that asks for itself every few seconds, sending its stamp. While that holds, it gets 204 and no work."""
    if request.method == "GET" and request.GET.get("since") == str(stamp):
        response = HttpResponse(status=204)
    else:
        response = render(request, template, {**context(), "stamp": stamp}, status=status)
    add_never_cache_headers(response)
    return response
