from collections.abc import Callable

from csp.constants import HEADER
from csp.utils import build_policy
from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.middleware.common import CommonMiddleware

from clubs.privacy import concealing, revealing
from clubs.services.history import acting_as

View = Callable[[HttpRequest], HttpResponse]


class AddMissingSlash(CommonMiddleware):
    """Only for reading. A client follows a redirect with a GET, and would take its lost write for a success."""

    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        return request.method in ("GET", "HEAD") and super().should_redirect_with_slash(request)


def refuse_nul_in_address(get_response: View) -> View:
    """PostgreSQL can't compare text with a NUL in it, so no lookup may be handed one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\x00" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("The address has a NUL character in it.")
        return get_response(request)

    return middleware


def conceal_hidden_players(get_response: View) -> View:
    """The address decides, never the session, so a public page is the same for everybody."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with revealing() if request.path.startswith("/admin/") else concealing():
            return get_response(request)

    return middleware


def sign_changes(get_response: View) -> View:
    """Whoever is signed in is the author of the changes that their request makes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with acting_as(lambda: request.user.as_actor() if request.user.is_authenticated else None):
            return get_response(request)

    return middleware


def content_security_policy(get_response: View) -> View:
    """django-csp's own middleware builds the policy afresh for each response. Ours has no nonce, so once will do."""
    strict, framed = build_policy(), build_policy(replace={"frame-ancestors": None})

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Django's debug pages are made of inline styles and scripts.
        if not (response.status_code >= 400 and settings.DEBUG):
            response[HEADER] = framed if getattr(response, "xframe_options_exempt", False) else strict
        return response

    return middleware
