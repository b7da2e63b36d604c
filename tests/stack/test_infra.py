"""The files for Docker, as far as they can be checked with no Docker engine."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from shelftalk.storage.settings import Team
from shelftalk_flows.cli.arguments import make_parser
from shelftalk_flows.config import load_config
from tests.stack.servers import tool

ROOT = Path(__file__).parents[2]
SECRETS = {name: f"secret-{name}" for name in ("DATABASE_PASSWORD", "S3_SECRET", "PREFECT_PASSWORD", "SHELFTALK_TOKEN")}


def compose(variables):
    command = [
        tool("docker-compose"),
        "-f",
        ROOT / "infra/compose.yaml",
        "--env-file=/dev/null",
        "config",
        "--format=json",
    ]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    refused = compose(SECRETS | {missing: ""})
    assert refused.returncode and missing in refused.stderr


def test_every_service_has_a_health_check_and_settings_that_shelftalk_takes():
    done = compose(SECRETS)
    assert not done.stderr
    services = json.loads(done.stdout)["services"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["bucket"]  # which ends
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    assert make_parser().parse_args(services["flows"]["command"][1:]).host == "flows"
    assert "--memory-limit 0" in " ".join(services["worker"]["command"])
    variables = services["flows"]["environment"]
    Team.parse({key: variables[f"SHELFTALK_{key.upper()}"] for key in ("database", "bucket", "dask")})
    assert load_config(services["flows"]["volumes"][0]["source"]).train


def test_the_image_copies_what_exists_and_is_not_ignored():
    text, let_in = (ROOT / "infra/Dockerfile").read_text(), (ROOT / "infra/Dockerfile.dockerignore").read_text().split()
    sources = [source for line in re.findall(r"^COPY (.*)", text, re.MULTILINE) for source in line.split()[:-1]]
    assert sources and all((ROOT / source).exists() and f"!{source}" in let_in for source in sources)
    assert make_parser().parse_args(json.loads(text.rpartition("CMD")[2])[1:]).function == "serve"
