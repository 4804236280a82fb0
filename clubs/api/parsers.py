from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework import exceptions, parsers, status
from rest_framework.utils import json

from clubs.errors import Refused

MAX_LIST = 5000
MAX_DEPTH = 10


class TooLarge(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_code = "too_large"

    def __init__(self) -> None:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        super().__init__(_("A request body may have %(most)d bytes at most.") % {"most": most})


class JSONParser(parsers.JSONParser):
    """DRF's parser reads a body of any size, and lets deep nesting through as a server error."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise TooLarge
        try:
            return _within_limits(json.loads(body))
        except ValueError as error:
            raise exceptions.ParseError(_("The body isn't JSON: %(error)s.") % {"error": error}) from error
        except RecursionError as error:
            raise exceptions.ParseError(_("The body is nested too deeply.")) from error


def _within_limits(value: Any, depth: int = 1) -> Any:
    if isinstance(value, list | dict):
        if len(value) > MAX_LIST:
            raise Refused("too_many", _("Send at most %(most)d at a time.") % {"most": MAX_LIST})
        if depth > MAX_DEPTH:
            raise Refused("too_deep", _("The body is nested too deeply."))
        for inner in value.values() if isinstance(value, dict) else value:
            _within_limits(inner, depth + 1)
    return value
