"""Tranca's application, with a view that does nothing: behind the middleware at /bare, and behind none at /naked."""

from collections.abc import Callable, Iterable
from typing import Any

from league.site.wsgi import application as tranca

# isort: split
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest, HttpResponse
from django.test import override_settings
from django.urls import path

from league.site.urls import urlpatterns


def bare(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", headers={"Content-Length": "2"})


urlpatterns[:0] = [path("bare", bare), path("naked", bare)]
with override_settings(MIDDLEWARE=[]):
    naked = WSGIHandler()


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
    return (naked if environ["PATH_INFO"] == "/naked" else tranca)(environ, start_response)
