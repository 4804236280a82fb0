"""So many requests a minute for each token, and for each address that calls without one."""

import logging
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from clubs.errors import cache_errors
from clubs.models import Token

logger = logging.getLogger(__name__)


class PerMinute(BaseThrottle):
    """One counter for each minute. DRF's own throttles rewrite a list of every request, and lose counts in a race."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if isinstance(request.auth, Token):
            caller, limit = f"token:{request.auth.pk}", settings.RATE_LIMIT_TOKEN
        else:
            caller, limit = f"address:{request.META.get('REMOTE_ADDR')}", settings.RATE_LIMIT_ADDRESS
        minute, self.second = divmod(int(timezone.now().timestamp()), 60)
        return not limit or _count(f"rate:{caller}:{minute}") <= limit

    def wait(self) -> int:
        return 60 - self.second


def _count(key: str) -> int:
    try:
        return 1 if cache.add(key, 1, timeout=120) else cache.incr(key)
    except cache_errors(ValueError) as error:
        logger.debug("A request wasn't counted: %s", error)  # Scores are still taken while Redis is away.
        return 0
