"""Answering in the reader's language, and remembering the one that they choose."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import translation
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.encoding import escape_uri_path
from django.utils.http import escape_leading_slashes

from clubs.languages import COOKIE, ENGLISH, LANGUAGES, is_api, language_for, locale_of

from .middleware import View

SWITCH = "set-language"


def speak_readers_language(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and not is_api(request) and request.GET.get(SWITCH) in LANGUAGES:
            return _switch(request)
        with translation.override(locale_of(language_for(request))):
            response = get_response(request)
            response.headers.setdefault("Content-Language", translation.get_language() or ENGLISH)
        patch_vary_headers(response, ["Accept-Language"] if is_api(request) else ["Accept-Language", "Cookie"])
        return response

    return middleware


def _switch(request: HttpRequest) -> HttpResponse:
    """Asked at the page's own address and answered before its view, so a private link goes nowhere and isn't spent."""
    query = request.GET.copy()
    del query[SWITCH]
    query.pop("lang", None)
    path = escape_leading_slashes(escape_uri_path(request.path))
    response = HttpResponseRedirect(f"{path}?{query.urlencode()}" if query else path)
    response.set_cookie(COOKIE, request.GET[SWITCH], max_age=timedelta(days=365), httponly=True, samesite="Lax")
    add_never_cache_headers(response)
    return response
