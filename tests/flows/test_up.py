"""The real servers and the real schedule. The ratings are made up."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from itertools import pairwise

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from shelftalk.core.question import Answer
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.flows.shop import Shop
from tests.helpers import PATIENCE, free_ports, read_csv, wait_for, write_csv
from tests.patient_http import patient_client

FLOWS = {"run", "ingest", "label", "pretrain", "train", "search", "promote", "refresh"}


@pytest.fixture
def shop(tmp_path, sample, tiny_bert):
    shop = Shop(tmp_path, [row | {"voice_title": ""} for row in sample[:160]], tiny_bert)
    shop.ports, shop.out = dict(zip(("prefect", "mlflow", "review"), free_ports(3), strict=True)), tmp_path / "out"
    settings = [
        f"refresh={{catalog: {shop.catalog}, output: {shop.out}, cron: '* * * * * */5', triggers: {{labels: 50}}}}",
        f"ports={shop.ports}",
        "train.voice=[rules]",
        "review.voice={products: 20, raters: 1}",
    ]
    shop.flags += [word for setting in settings for word in ("--set", setting)]
    return shop


@pytest.fixture
def behind_a_dead_proxy():
    variables = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    [port] = free_ports(1)
    return variables | dict.fromkeys(("HTTP_PROXY", "https_proxy", "ALL_PROXY"), f"http://127.0.0.1:{port}")


def assert_other_sites_are_refused(api):
    for headers in ({"host": "shop.example"}, {"origin": "http://shop.example"}):
        assert patient_client().post(f"{api}/flows/filter", headers=headers).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"{api.replace('http', 'ws')}/events/in", origin="http://shop.example", open_timeout=PATIENCE)


def test_the_schedule_follows_a_catalog_and_the_gate_follows_the_raters(shop, sample, behind_a_dead_proxy):
    def report():
        return (shop.out / "report.txt").read_text() if (shop.out / "report.txt").exists() else ""

    def ask(what, **filters):
        return patient_client().post(f"http://127.0.0.1:{shop.ports['prefect']}/api/{what}/filter", json=filters).json()

    def ticks(state):
        in_state = {"state": {"type": {"any_": [state]}}}
        return ask(
            "flow_runs", flows={"name": {"any_": ["refresh"]}}, flow_runs=in_state, sort="EXPECTED_START_TIME_ASC"
        )

    command = [sys.executable, "-m", "shelftalk_flows", "up", *shop.flags]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=behind_a_dead_proxy) as up,
        ExitStack() as stack,
    ):
        stack.callback(up.terminate)
        for name in shop.ports:
            assert f"127.0.0.1:{shop.ports[name]}" in (address := up.stdout.readline().split()[-1])
            assert patient_client().get(address, follow_redirects=True).status_code == 200
        assert {flow["name"] for flow in ask("flows")} == FLOWS
        assert sorted(each["name"] for each in ask("deployments")) == sorted(f"shelftalk-{name}" for name in FLOWS)
        assert_other_sites_are_refused(f"http://127.0.0.1:{shop.ports['prefect']}/api")
        wait_for(lambda: "No reason" in report())

        rows = sample[:60] + read_csv(shop.folder / "catalog.csv")[60:]
        rows[-1]["size"] = "77 oz"
        write_csv(shop.folder / "next.csv", rows).replace(shop.catalog)
        changed = wait_for(lambda: "Round 1 is open" in (text := report()) and text)
        assert "0 new, 1 changed" in changed and "Titles computed: 1\n" in changed and "60 new labels" in changed
        assert "77 ounce" in read_csv(shop.out / "voice.csv")[-1]["voice_title"]

        champions = Champions(VOICE, Workspace(shop.workspace))
        assert champions.registry.aliases() == {"challenger": 1}
        with champions.locked() as session:
            for item in open_round(session, "voice").items:
                rate(item, "ann", Answer(2 if item.planted else 5, (), ""))
        wait_for(lambda: champions.registry.aliases().get("champion") == 1)

        wait_for(lambda: len(ticks("COMPLETED")) >= 2)  # a run writes its report before it ends
        done = ticks("COMPLETED")
        assert ticks("CANCELLED")
        assert all(a["end_time"] <= b["start_time"] for a, b in pairwise(done))
        [link] = ask("artifacts", artifacts={"flow_run_id": {"any_": [done[0]["id"]]}})
        assert shop.runs()[0].info.run_id in link["data"]
        logs = ask("logs", logs={"flow_run_id": {"any_": [done[0]["id"]]}})
        assert [log["message"] for log in logs if log["message"].startswith("In MLflow")] != []

        started = psutil.Process(up.pid).children(recursive=True)
        up.send_signal(signal.SIGINT)
        assert up.wait(PATIENCE) == 0
    assert not [each for each in started if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]


def test_a_port_in_use_is_named(shop, capsys):
    with socket.create_server(("127.0.0.1", shop.ports["mlflow"])):
        assert main(["up", *shop.flags]) == 2
    assert "--set ports.mlflow=NUMBER" in capsys.readouterr().err
