"""Telling a table's phones that nothing has changed, without the rest of the middleware, which was half the cost."""

import re
from contextlib import suppress

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from clubs.pages import unchanged
from league.views.scoring import is_sheet_unchanged

from .middleware import View

_SHEET = re.compile(r"/[st]/([\w-]+)/$", re.ASCII)


def answer_sheet_polls(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and (sheet := _SHEET.match(request.path)) and "since" in request.GET:
            # Without the database, the usual way gives the proper answer.
            with suppress(Error), translation.override(translation.get_language()):
                if is_sheet_unchanged(request, sheet[1]):
                    return unchanged()
        return get_response(request)

    return middleware
