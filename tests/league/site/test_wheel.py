import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import Server, installation

CHECKOUT = Path(__file__).parents[3]


@pytest.mark.wheel
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_runs_the_demo_from_an_empty_folder(tmp_path, source):
    pip = [tmp_path / "venv/bin/pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    package = f"git+{CHECKOUT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT], check=True)
        [package] = tmp_path.glob("*.whl")
    subprocess.run(
        [*pip, "install", "--no-compile", "--constraint", CHECKOUT / "requirements.lock", package], check=True
    )
    with (
        installation(tmp_path) as environment,
        Server(environment | {"PYTHONPATH": ""}, "--demo", command=tmp_path / "venv/bin/tranca") as server,
    ):
        assert "Friday Cup" in server.read("/")
        assert "Clasificación" in server.read("/seasons/2/?lang=es")
        assert "পয়েন্ট তালিকা" in server.read("/seasons/2/?lang=bn")
        assert "--felt" in server.read("/static/tranca/tranca.css")
        assert server.read("/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui.css")
