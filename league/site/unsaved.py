"""The answer while the database can't be used. It needs no database itself, and hands a form back to be sent again."""

from collections.abc import Callable
from typing import Any

from django.contrib.messages.storage.cookie import CookieStorage
from django.core.exceptions import SuspiciousOperation
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.log import log_response
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from .outages import Cause, Outage, Writes, outage_behind

RETRY_SECONDS = 5
_READING = ("GET", "HEAD", "OPTIONS")
_NOT_TYPED = ("csrfmiddlewaretoken", "do", "report_id", "version")
_WHY = {
    Cause.AWAY: gettext_lazy("The server can't reach its database."),
    Cause.BUSY: gettext_lazy("The database is busy with something else."),
    Cause.FULL: gettext_lazy("The server's disk is full."),
    Cause.UNWRITABLE: gettext_lazy("The server can't write to its disk, which may be full."),
}


class AnswerOutages:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]):
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method in _READING:
            return self.get_response(request)
        request.META["tranca.writes"] = writes = Writes()
        with connection.execute_wrapper(writes):
            response = self.get_response(request)
        if response.status_code == 503:
            # A view may have said "saved" before its commit failed, and the next page would show that.
            response.cookies.pop(CookieStorage.cookie_name, None)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return outage_answer(request, error)


def outage_answer(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """A 503, if an outage is behind the error."""
    if (outage := outage_behind(error)) is None:
        return None
    code, title, advice = _verdict(request, outage)
    why = str(_WHY[outage.cause])
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse({"errors": [{"code": code, "message": f"{title}. {why} {advice}"}]}, status=503)
    elif request.headers.get("Accept") == "application/json":
        response = JsonResponse({"ok": False, "text": f"{title}. {why} {advice}"}, status=503)
    else:
        context = {"title": title, "why": why, "advice": advice, "request": request, **_held_form(request)}
        # Not `render`: its context would reach for the session.
        response = HttpResponse(render_to_string("unsaved.html", context), status=503)
        if request.method == "GET":
            response["Refresh"] = RETRY_SECONDS  # Nobody stands by a projector to reload it.
    response["Retry-After"] = RETRY_SECONDS
    add_never_cache_headers(response)
    # One line and no traceback, and none for a poll: a hall sends hundreds a second, and the disk may be full.
    said = (code, request.path, " ".join(str(outage.error).split()))
    level = "info" if "since" in request.GET else "error"
    log_response("%s: %s: %s", *said, response=response, request=request, level=level)
    return response


def _verdict(request: HttpRequest, outage: Outage) -> tuple[str, str, str]:
    if request.method in _READING:
        return "unavailable", _("Not available just now"), _("Try again in a moment.")
    if request.META.get("tranca.writes", Writes()).may_have_outlived(outage):
        return "maybe_saved", _("This may not have been saved"), _("Check whether it was before you send it again.")
    return "not_saved", _("Not saved"), _("Send it again in a moment.")


def _held_form(request: HttpRequest) -> dict[str, Any]:
    """The CSRF token goes back as it came. A fresh one would vouch for a form that another site had posted."""
    if request.method != "POST":
        return {}
    try:
        posted, files = request.POST, list(request.FILES)
    except (OSError, MultiPartParserError, SuspiciousOperation):
        return {}
    passwords = [name for name in posted if "password" in name]
    held = [(name, value) for name in posted if name not in passwords for value in posted.getlist(name)]
    typed = [(name, value) for name, value in held if value and name not in _NOT_TYPED and not name.startswith("_")]
    return {"held": held, "typed": typed, "passwords": passwords, "files": files}
