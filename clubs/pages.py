"""What public pages have in common: who may see them, and how they keep themselves fresh."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.template import RequestContext
from django.template.loader import get_template
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language

from .privacy import revealing


def check_visible(request: HttpRequest, club_id: int, *, public: bool) -> None:
    """What isn't public exists only for its own organisers."""
    if not public and not (request.user.is_authenticated and request.user.clubs.filter(pk=club_id).exists()):
        raise Http404


def private_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For an address that is itself a password: it names hidden players, and stays out of caches and searches."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        with revealing():
            response = view(request, **kwargs)
        add_never_cache_headers(response)
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return guarded


def stamp(*state: object) -> str:
    """Stands for all that a page shows. Nobody can guess one, so whoever sends it back has been shown the page."""
    return salted_hmac("stamp", repr((get_language(), state))).hexdigest()[:16]


def is_unchanged(request: HttpRequest, current: str) -> bool:
    """A page asks for itself every few seconds, sending its stamp."""
    return request.method == "GET" and request.GET.get("since") == current


def unchanged() -> HttpResponse:
    response = HttpResponse(status=204)
    add_never_cache_headers(response)
    return response


def live_page(
    request: HttpRequest, template: str, *, stamp: str, context: Callable[[], dict[str, Any]], status: int = 200
) -> HttpResponse:
    """A page that keeps itself fresh. While its stamp holds, it costs no work."""
    if is_unchanged(request, stamp):
        return unchanged()
    # Not `render`, whose context is a cycle. A big table's rows would wait in it, and then stall the collector.
    with (shown := RequestContext(request)).push(context(), stamp=stamp):
        response = HttpResponse(get_template(template).template.render(shown), status=status)  # type: ignore[attr-defined]
    response.stamp = stamp  # type: ignore[attr-defined]
    add_never_cache_headers(response)
    return response
