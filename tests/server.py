"""A real `tranca serve`, on a database of its own."""

import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psycopg

TRANCA = str(Path(sys.executable).with_name("tranca"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.2)
    return found


@contextmanager
def installation(folder):
    """The environment of a new installation: on SQLite, or on the PostgreSQL that the tests were given."""
    environment = {**os.environ, "TRANCA_DATA_DIR": str(folder / "data")}
    if not (url := os.environ.get("DATABASE_URL")):
        yield environment
        return
    name = f"tranca_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield {**environment, "DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Server:
    def __init__(self, environment, *options, command=TRANCA):
        self.environment, self.command, self.port = environment, command, free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self._arguments = [command, "serve", "--port", str(self.port), *options]

    def __enter__(self):
        self.process = subprocess.Popen(
            self._arguments, env=self.environment, stdout=subprocess.PIPE, text=True, cwd="/"
        )
        self.printed = self.process.stdout.readline() + self.process.stdout.readline()
        self.sign_in = re.search(r"http\S+/sign-in/\S+", self.printed)[0]
        return self

    def __exit__(self, *error):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=30)

    def run(self, *arguments):
        return subprocess.run([self.command, *arguments], env=self.environment, capture_output=True, text=True, cwd="/")

    def read(self, path):
        with build_opener(ProxyHandler({})).open(self.address + path, timeout=30) as response:
            return response.read().decode()
