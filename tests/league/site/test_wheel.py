import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import Server, installation

CHECKOUT = Path(__file__).parents[3]


@pytest.mark.wheel
def test_installed_package_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    install = [
        tmp_path / "venv/bin/pip",
        "install",
        "--quiet",
        "--constraint",
        CHECKOUT / "requirements.lock",
        CHECKOUT,
    ]
    subprocess.run(install, check=True)
    with (
        installation(tmp_path) as environment,
        Server(environment, "--demo", command=tmp_path / "venv/bin/tranca") as server,
    ):
        assert "Friday Cup" in server.read("/")
        assert "--felt" in server.read("/static/tranca/tranca.css")
