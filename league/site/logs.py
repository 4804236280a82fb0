import logging
import re

_KEY = re.compile(r"(/(?:s|t|p|c|m|u|sign-in|invitation)/)[\w-]{20,}")


class WithoutKeys(logging.Formatter):
    """An error is logged with its address, and a private link's address is its password."""

    def format(self, record: logging.LogRecord) -> str:
        return _KEY.sub(r"\1…", super().format(record))
