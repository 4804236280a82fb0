import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.server import Server, installation

MANUAL = Path(__file__).parents[3] / "docs/api.md"


@pytest.mark.processes
def test_manuals_walk_through_runs_a_whole_tournament(tmp_path):
    section = MANUAL.read_text().partition("## A whole tournament with curl")[2].partition("\n## ")[0]
    script = "\n".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    with installation(tmp_path) as environment, Server(environment) as server:
        path = f"{Path(server.command).parent}:{environment['PATH']}"
        ran = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script.replace("http://127.0.0.1:8000", server.address)],
            env={**environment, "PATH": path, "no_proxy": "*"},
            capture_output=True,
            text=True,
            cwd=tmp_path,
        )
        assert ran.returncode == 0, ran.stderr
        assert json.loads(server.read("/api/v1/tournaments/1/"))["status"] == "finished"
    assert ran.stdout == "".join(re.findall(r"```text\n(.*?)```", section, re.DOTALL))
