"""What a user is told about team.mlflow. tests/stack/test_mlflow_server.py uses a real server."""

import getpass
import json
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import shelftalk
from shelftalk.registry.provenance import provenance_tags
from shelftalk_flows.cli import main
from tests.helpers import free_ports


@contextmanager
def answering(status, body):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("team.mlflow=https://ann:hunter2@mlflow.test", "MLFLOW_TRACKING_PASSWORD"),
        ("team.mlflow=mlflow.test:5000", "like https://mlflow.example.com"),
        ("team.mlflow=sqlite:///runs.db", "like https://mlflow.example.com"),
        ("team.mlflow=http://mlflow.test/#/experiments/1", "like https://mlflow.example.com"),
        ("team.prefix=a' or name != '", "like grocery-"),
        ("team.prefix=grocery-", "set team.mlflow too"),
    ],
)
def test_a_wrong_setting_is_refused(setting, said, capsys):
    assert main(["status", "--set", setting]) == 2
    error = capsys.readouterr().err
    assert said in error
    assert "hunter2" not in error


ELSEWHERE = {"experiment_id": "1", "name": "shelftalk", "lifecycle_stage": "active", "artifact_location": "/srv/no/1"}


@pytest.mark.parametrize(
    ("status", "body", "said"),
    [
        (401, "You are not authenticated", "MLFLOW_TRACKING_TOKEN"),
        (200, "<html>Sign in</html>", "does not answer as MLflow's API does"),
        (404, "[]", "does not answer as MLflow's API does"),
        (200, json.dumps({"experiment": ELSEWHERE}), "/srv/no, which this machine does not have"),
    ],
)
def test_a_server_that_cannot_be_used(status, body, said, capsys):
    with answering(status, body) as url:
        assert main(["status", "--set", f"team.mlflow={url}"]) == 2
    assert said in capsys.readouterr().err


def test_a_server_that_is_down_is_not_taken_for_an_empty_one(capsys):
    url = f"http://127.0.0.1:{free_ports(1)[0]}"
    assert main(["say", "Acme Tea", "--set", f"team.mlflow={url}"]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert f"cannot reach MLflow at {url}" in printed.err


def test_mlflows_own_variable_is_said_to_be_unused(monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "https://ann:hunter2@mlflow.test")
    assert main(["status", "--json"]) == 0
    printed = capsys.readouterr()
    [line] = printed.err.splitlines()
    assert "MLFLOW_TRACKING_URI is not used" in line and "SHELFTALK_MLFLOW" in line
    assert "hunter2" not in line

    # Set as the manual says, to load a pyfunc.
    monkeypatch.setenv("MLFLOW_TRACKING_URI", json.loads(printed.out)["tracking_uri"].replace(".shelftalk", "other"))
    assert main(["status", "--workspace", "other"]) == 0
    assert capsys.readouterr().err == ""


def test_a_run_is_tagged_with_its_code_and_its_user(monkeypatch):
    head = subprocess.run(["git", "rev-parse", "HEAD"], cwd=Path(__file__).parent, capture_output=True, text=True)
    monkeypatch.delenv("MLFLOW_TRACKING_USERNAME", raising=False)
    tags = provenance_tags()
    assert tags.get("mlflow.source.git.commit", "") == head.stdout.strip()
    assert (tags["shelftalk_version"], tags["mlflow.user"]) == (shelftalk.__version__, getpass.getuser())
