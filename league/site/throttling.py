"""What wrong passwords are counted against: a name at an address, and with a higher limit, the address alone.

A browser that has been signed in under that name is counted by itself. So nobody can lock the desk out, even from the
hall's own Wi-Fi and knowing the organiser's name.
"""

import secrets
from datetime import timedelta
from typing import Any

from axes.backends import AxesStandaloneBackend
from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

NAMES_AN_ADDRESS = 10
"""An address has as many guesses in all as so many names have."""


class Backend(AxesStandaloneBackend, ModelBackend):
    """Both in one, because with two backends every `login()` would have to name its own."""

    def authenticate(self, request: HttpRequest | None, *args: Any, **credentials: Any) -> Any:
        AxesStandaloneBackend.authenticate(self, request, *args, **credentials)
        return ModelBackend.authenticate(self, request, *args, **credentials)


class Counting(AxesDatabaseHandler):
    """Axes has one limit for everything that it counts, so it would let an address try every name in turn."""

    def is_locked(self, request: Any, credentials: dict[str, Any] | None = None) -> bool:
        if super().is_locked(request, credentials):
            return True
        if counted_name(request, credentials) != _name_in(credentials):
            return False
        since = timezone.now() - settings.AXES_COOLOFF_TIME
        lately = AccessAttempt.objects.filter(ip_address=request.axes_ip_address, attempt_time__gte=since)
        wrong = lately.aggregate(wrong=Sum("failures_since_start", default=0))["wrong"]
        return wrong >= NAMES_AN_ADDRESS * settings.AXES_FAILURE_LIMIT


def counted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    name = _name_in(credentials)
    browser = request.get_signed_cookie(_cookie(name), default=None)
    return f"{name}\n{browser}" if browser else name


def _name_in(credentials: dict[str, Any] | None) -> str:
    return (credentials or {}).get("username") or ""


def remember_browser(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if request.user.is_authenticated and (cookie := _cookie(request.user.get_username())) not in request.COOKIES:
        response.set_signed_cookie(
            cookie,
            secrets.token_hex(16),
            max_age=timedelta(days=365),
            path=reverse("admin:index"),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def _cookie(name: str) -> str:
    """Django signs a cookie's name with its value, so one organiser's cookie can't be passed off as another's."""
    return f"known-{salted_hmac('known browser', name).hexdigest()[:16]}"


def locked_out(request: HttpRequest, *args: Any) -> HttpResponse:
    return too_many(request, _("Too many wrong passwords"), settings.AXES_COOLOFF_TIME)


def too_many(request: HttpRequest, title: str, wait: timedelta) -> HttpResponse:
    advice = _("Try again in %(minutes)s minutes, or ask whoever runs this server for a link that lets you in.")
    context = {"title": title, "advice": advice % {"minutes": wait // timedelta(minutes=1)}}
    response = render(request, "problem.html", context, status=429)
    response["Retry-After"] = int(wait.total_seconds())
    return response
