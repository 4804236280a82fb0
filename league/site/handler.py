"""The WSGI application."""

from contextlib import nullcontext, suppress
from http.client import responses
from typing import Any

from django.core.exceptions import MiddlewareNotUsed, SuspiciousOperation
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpResponse

from clubs.precedence import urgently

from .crowd import Reply, held_for
from .proxies import believe_trusted_proxies


class Handler(WSGIHandler):
    """A crowd is given its copy before Django begins a request, since beginning and ending one cost twice the rest."""

    def __init__(self) -> None:
        super().__init__()
        self._held_for: Any = held_for
        with suppress(MiddlewareNotUsed):
            self._held_for = believe_trusted_proxies(held_for)  # type: ignore[arg-type]

    def __call__(self, environ: Any, start_response: Any) -> Any:
        if environ["REQUEST_METHOD"] == "GET":
            with suppress(SuspiciousOperation):  # Django will meet it again, and answer.
                if isinstance(reply := self._held_for(WSGIRequest(dict(environ))), Reply):
                    start_response(f"{reply.status} {responses[reply.status]}", reply.headers)
                    return [reply.content]
        with urgently() if environ["REQUEST_METHOD"] == "POST" else nullcontext():
            response = super().__call__(environ, start_response)
        if not isinstance(response, HttpResponse):
            return response
        response.close()
        return [response.content]  # Granian sends a list at once, and anything else as a stream.
