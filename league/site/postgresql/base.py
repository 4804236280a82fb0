"""Django's PostgreSQL backend, with a check of the connection that seldom needs a call to the server."""

import select

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def is_usable(self) -> bool:
        return self._is_quiet() or super().is_usable()

    def _is_quiet(self) -> bool:
        """A server that hangs up leaves something to read, and so does a keepalive that goes unanswered."""
        if self.connection is None or self.connection.closed or self.errors_occurred:
            return False
        watch = select.poll()
        watch.register(self.connection.fileno(), select.POLLIN)
        return not watch.poll(0)
