import errno
import ipaddress
import os
import signal
import socket
import threading
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.db import connections
from kombu.exceptions import OperationalError

from clubs.addresses import network_addresses
from clubs.management.base import DatabaseCommand
from clubs.services.accounts import installation, make_sign_in_path
from league.services.demo import ensure_demo
from league.site.broker import prepare_broker
from league.site.data_folder import remember_address
from league.site.processes import KeepsDying, Processes, commands


class Command(DatabaseCommand):
    help = "Run the web server, the Celery workers and beat, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole network.")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="Add a demo club to look around in.")

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.ip = _free_address(options["host"], options["port"])
        self.stopping = threading.Event()
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, lambda *_: self.stopping.set())
        return super().execute(*args, **options)

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        try:
            prepare_broker()
        except OperationalError as error:
            self._say(f"Can't reach the broker named by CELERY_BROKER_URL, so jobs wait until it is back: {error}")
        if demo:
            ensure_demo()
        sign_in_path = make_sign_in_path(installation().owner)
        connections.close_all()

        everywhere = ipaddress.ip_address(self.ip).is_unspecified
        here = ("::1" if ":" in self.ip else "127.0.0.1") if everywhere else host
        address = f"http://[{here}]:{port}" if ":" in here else f"http://{here}:{port}"
        remember_address(settings.DATA_DIR, address)
        # Phones on a venue's network use whatever address this machine was given, which we can't know.
        any_host = everywhere and not os.environ.get("TRANCA_ALLOWED_HOSTS")

        with Processes({"TRANCA_ALLOWED_HOSTS": "*"} if any_host else {}, self._say) as processes:
            for name, command in commands(self.ip, port).items():
                processes.start(name, command)
            ready = False
            while not self.stopping.wait(0.25 if ready else 0.1):
                try:
                    processes.keep_running()
                except KeepsDying as error:
                    raise CommandError(error) from error
                if not ready and (ready := _is_healthy(here, port)):
                    self._announce(settings.PUBLIC_URL or address, sign_in_path, port if everywhere else None)

    def _announce(self, address: str, sign_in_path: str, open_port: int | None) -> None:
        self.stdout.write(f"Tranca is running at {address}/")
        self.stdout.write(f"Sign in as the organiser (this link works once): {address}{sign_in_path}")
        for reachable in network_addresses(open_port) if open_port and not settings.PUBLIC_URL else ():
            self.stdout.write(
                f"On this network it is at {reachable}/, and for QR codes sign in at {reachable}{sign_in_path}"
            )
        self.stdout.flush()
        self._say(f"Its data folder is {settings.DATA_DIR}. Ctrl-C stops it.")

    def _say(self, line: str) -> None:
        with suppress(OSError):  # The log may be on the disk that is full.
            self.stderr.write(line, style_func=str)


def _free_address(host: str, port: int) -> str:
    """The IP address to listen on. The web server would share a busy port in silence, so try it first."""
    if not 0 < port < 2**16:
        raise CommandError(f"There is no port {port}. Choose one from 1 to 65535.")
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(addresses, key=lambda found: found[0] != socket.AF_INET)
        socket.create_server((str(address[0]), port), family=family).close()
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is already in use. Choose another with --port.") from error
        raise CommandError(f"Can't listen on {host}:{port}: {error}") from error
    return str(address[0])


def _is_healthy(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=2)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
