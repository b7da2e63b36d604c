"""A company's own MLflow and Prefect servers, which know nothing of Shelftalk. The ratings are made up."""

import json
import re
import socket
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from mlflow import MlflowClient

from shelftalk.core.question import Answer
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.ratings import rate
from shelftalk.lifecycle.review.rounds import open_round
from shelftalk.storage.workspace import Workspace
from tests.helpers import free_ports, read_csv, wait_for, write_csv
from tests.mlflow_server import mlflow_server
from tests.stack.company import PASSWORD, company_with_prefect

MANUAL = Path(__file__).parents[2] / "docs/how-to/use-your-own-servers.md"
FLOWS = ["gate", "ingest", "label", "pretrain", "promote", "refresh", "run", "search", "train"]
OFTEN = "* * * * * */10"
SHOP = """
extends: smoke
train: {voice: [rules]}
review: {voice: {products: 20, raters: 1}}
refresh: {catalog: products.csv, output: titles, triggers: {labels: 50}}
"""
LOAD = """
import shelftalk
model = shelftalk.load("voice")
print(model.name, model.predict([{"title": "Salsa, 77 oz"}])[0]["voice_title"])
"""
OVER_A_QUOTA = """
import sys, httpx
from shelftalk_flows.cli import main

send, sent = httpx.HTTPTransport.handle_request, []

def refuse_the_fourth(transport, request):
    if request.url.path.endswith("/deployments/"):
        sent.append(request)
        if len(sent) == 4:
            return httpx.Response(403, json={"detail": "over the quota"})
    return send(transport, request)

httpx.HTTPTransport.handle_request = refuse_the_fourth
sys.exit(main(["deploy", "--pool=idle", "--name=florist"]))
"""
AFTER_THE_EXAMPLE = """
from pathlib import Path
import shelftalk, shelftalk_flows

for name in shelftalk_flows.__all__:
    getattr(shelftalk_flows, name)

@flow
def more():
    setup = Setup(workspace=Path("shop"))
    print("Rows:", shelftalk_flows.ingest(Path("products.csv"), setup=setup).metrics["rows"])
    print("Promoted:", shelftalk_flows.promote("voice", by="ann", setup=setup).promoted)
    try:
        train("voice", "none.csv", setup=setup)
    except shelftalk.InputError as error:
        print("Refused:", error)

more()
"""


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    with company_with_prefect(tmp_path_factory.mktemp("company")) as company:
        company.post("work_pools/", name="idle", type="process")
        yield company


@pytest.fixture(scope="module")
def mlflow(tmp_path_factory):
    with mlflow_server(tmp_path_factory.mktemp("mlflow")) as address:
        yield address


@pytest.fixture(autouse=True)
def shop(each_test_runs_in_its_own_folder, sample):
    write_csv(Path("products.csv"), sample[:160])
    Path("shop.yaml").write_text(SHOP)


def crons(deployment):
    return sorted(each["schedule"]["cron"] for each in deployment["schedules"])


def rate_all():
    with Reviews(Workspace.at()).transaction() as session:
        for item in open_round(session, "voice").items:
            rate(item, "ann", Answer(2 if item.planted else 5, (), ""))


def test_from_a_scheduled_run_to_a_champion_that_loads_in_an_empty_folder(company, mlflow, tmp_path):
    store = {"SHELFTALK_MLFLOW": mlflow, "SHELFTALK_PREFIX": "acme-"}
    secrets = {"MLFLOW_TRACKING_TOKEN": "sesame", "PGPASSWORD": "sesame"}
    deploy = ["deploy", "--pool=ml", "--config=shop.yaml"]
    report = Path("titles/report.txt")
    theirs = company.new_run(company.new_deployment("billing", "nightly"), "RUNNING")

    (tmp_path / "elsewhere").mkdir()
    with chdir("elsewhere"), company.worker("ml", SHELFTALK_PREFIX="of-another-team") as worker, chdir(tmp_path):
        worker.wait_for_line("started!")
        company.shelftalk(*deploy, f"--set=refresh.cron={OFTEN}", "--set=deploy.gate_cron=null", **store, **secrets)
        deployed = company.deployments("acme")
        assert sorted(deployed) == [f"acme-{flow}" for flow in FLOWS]
        assert "sesame" not in json.dumps(deployed)
        wait_for(lambda: report.exists() and "Round 1 is open" in report.read_text())
        assert len(read_csv(Path("titles/voice.csv"))) == 160

        company.shelftalk(*deploy, "--set=refresh.cron=0 0 29 2 *", f"--set=deploy.gate_cron={OFTEN}", **store)
        wait_for(lambda: company.runs(deployed["acme-gate"], "COMPLETED"), pause=1)
        assert not company.runs(deployed["acme-promote"], "SCHEDULED", "PENDING", "RUNNING", "COMPLETED", "FAILED")
        rate_all()
        [promotion] = wait_for(lambda: company.runs(deployed["acme-promote"], "COMPLETED", "FAILED"), pause=1)
        assert promotion["state_type"] == "COMPLETED", company.log(promotion)

    client = MlflowClient(mlflow, mlflow)
    [model] = client.search_registered_models()
    assert model.name == "acme-voice-title" and int(model.aliases["champion"]) == 1
    runs = client.search_runs([client.get_experiment_by_name("acme-shelftalk").experiment_id])
    parents = [run.info for run in runs if "mlflow.parentRunId" not in run.data.tags]
    [gate] = [run for run in parents if not run.run_name.startswith(("refresh", "snapshots"))]  # none for a look
    [link] = company.post("artifacts/filter", artifacts={"flow_run_id": {"any_": [promotion["id"]]}})
    assert mlflow in link["data"] and gate.run_id in link["data"]
    first_refresh = company.runs(deployed["acme-refresh"], "COMPLETED")[0]
    assert company.log(first_refresh).count(f"In MLflow: {mlflow}") == 1
    assert company.state(theirs) == "RUNNING"
    assert not Path(".shelftalk/mlflow.db").exists() and not list(Path("elsewhere").iterdir())

    with chdir("elsewhere"):
        assert re.search(r"rules:1 .*77 ounce", company.python("-c", LOAD, **store))


def test_deploying_again_updates_what_is_ours_and_keeps_what_is_the_users(company):
    deploy = ["deploy", "--pool=idle", "--name=deli"]
    assert "prefect worker start --pool idle" in company.shelftalk(*deploy, "--config=shop.yaml")
    first = company.deployments("deli")
    assert crons(first["deli-refresh"]) == ["0 3 * * *"]
    schemas = [each["parameter_openapi_schema"] for each in first.values()]
    for schema in [*schemas, first["deli-train"]["parameter_openapi_schema"]["definitions"]["Setup"]]:
        assert [name for name, parameter in schema["properties"].items() if not parameter.get("description")] == []

    path = f"deployments/{first['deli-refresh']['id']}"
    company.client.post(f"{path}/schedules", json=[{"schedule": {"cron": "0 9 1 1 *"}}]).raise_for_status()
    company.client.patch(path, json={"job_variables": {"env": {"TEAM": "ml"}}}).raise_for_status()
    late = {"type": "SCHEDULED", "state_details": {"scheduled_time": "2020-01-01T03:00:00Z"}}
    late_run = company.post(f"{path}/create_flow_run", state=late, tags=["auto-scheduled"])
    company.shelftalk(*deploy)
    second = company.deployments("deli")
    assert {each["id"] for each in second.values()} == {each["id"] for each in first.values()}
    assert crons(second["deli-refresh"]) == ["0 9 1 1 *"]
    assert second["deli-refresh"]["job_variables"] == {"env": {"TEAM": "ml"}}
    assert company.client.get(f"flow_runs/{late_run['id']}").status_code == 404

    company.shelftalk("deploy", "--pool=idle", "--name=grocer")
    assert crons(company.deployments("deli")["deli-gate"]) == []
    assert crons(company.deployments("grocer")["grocer-gate"]) == ["*/10 * * * *"]


def test_another_stores_deployments_are_taken_over_only_when_asked(company, mlflow):
    def workspaces():
        return set(re.findall(rf"{Path.cwd()}/(\w+)", json.dumps(company.deployments("bakery"))))

    deploy = ["deploy", "--pool=idle", "--name=bakery"]
    company.shelftalk(*deploy, "--workspace=one")
    assert "another workspace" in company.shelftalk(*deploy, "--workspace=two", code=2)
    moved = company.shelftalk(*deploy, "--workspace=one", SHELFTALK_MLFLOW=mlflow, code=2)
    assert "another team.mlflow" in moved
    assert workspaces() == {"one"} and not Path("two").exists()
    company.shelftalk(*deploy, "--workspace=two", "--replace")
    assert workspaces() == {"two"}


def test_a_wrong_server_password_or_pool_is_named_and_nothing_is_deployed(company):
    [closed] = free_ports(1)
    company.post("work_pools/", name="pods", type="kubernetes")
    for pool, variables, code, cause in (
        ("idle", {"PREFECT_API_URL": None}, 2, "no Prefect server is named"),
        ("idle", {"PREFECT_API_URL": f"http://127.0.0.1:{closed}/api"}, 1, "cannot reach the Prefect server"),
        ("idle", {"PREFECT_API_URL": company.api.removesuffix("/api")}, 2, "is not the API"),
        ("idle", {"PREFECT_API_AUTH_STRING": None}, 2, "PREFECT_API_AUTH_STRING"),
        ("idel", {}, 2, "the nearest is 'idle'"),
        ("pods", {}, 2, "of type kubernetes"),
    ):
        assert cause in company.shelftalk("deploy", f"--pool={pool}", "--name=kiosk", code=code, **variables)
    assert not company.deployments("kiosk") and not Path(".shelftalk").exists()

    team = {"SHELFTALK_DATABASE": f"postgresql://127.0.0.1:{closed}/shop", "SHELFTALK_BUCKET": "s3://shop/store"}
    assert "an image with Shelftalk" in company.shelftalk("deploy", "--pool=pods", "--name=kiosk", **team)
    assert str(Path.cwd()) not in json.dumps(company.deployments("kiosk"))


def test_a_server_that_refuses_one_deployment_is_left_with_none(company):
    assert "over the quota" in company.python("-c", OVER_A_QUOTA, code=2)
    assert not company.deployments("florist")


def test_the_start_of_ups_deployments_ends_only_their_own_runs_and_their_old_schedule(company):
    entrypoint = "shelftalk_flows.flows.refresh.refresh_flow"
    yearly = [{"schedule": {"cron": "0 0 29 2 *"}}]
    original = {"setup": {"workspace": str(Path("original").absolute())}}
    released = company.new_deployment("refresh", "shelftalk", entrypoint=entrypoint, schedules=yearly)
    ours = company.new_deployment(
        "refresh",
        "shelftalk-refresh",
        entrypoint=entrypoint,
        schedules=yearly,
        parameters=original,
        enforce_parameter_schema=False,
    )
    queued_in_the_original = company.new_run(ours, "SCHEDULED")
    left_behind = [company.new_run(each, "RUNNING") for each in (ours, released)]
    others = [
        company.new_deployment("train", "shelftalk", entrypoint="theirs.py:train"),
        company.new_deployment("refresh", "shop-refresh", entrypoint=entrypoint, work_pool_name="idle"),
    ]
    others_runs = [company.new_run(each, "RUNNING") for each in others]

    setup = json.dumps({"config": "shop.yaml", "settings": ["refresh.cron=0 0 29 2 *"]})
    with company.start("flows", [sys.executable, "-m", "shelftalk_flows.runtime.flow_server", setup]) as flows:
        flows.wait_for_line("polling for scheduled runs")
        assert not company.get(f"deployments/{ours['id']}")["paused"]
    assert [company.state(run) for run in left_behind] == ["CRASHED", "CRASHED"]
    assert company.state(queued_in_the_original) == "CANCELLED" and not Path("original").exists()
    assert [company.state(run) for run in others_runs] == ["RUNNING", "RUNNING"]
    assert company.client.get(f"deployments/{released['id']}").status_code == 404
    assert crons(company.deployments("shelftalk")["shelftalk-refresh"]) == ["0 0 29 2 *"]
    assert company.get(f"deployments/{others[0]['id']}")["entrypoint"] == "theirs.py:train"


def test_a_users_flow_calls_ours_and_reads_their_results(company):
    [example] = re.findall(r"```py\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    Path("theirs.py").write_text(example + AFTER_THE_EXAMPLE)
    printed = company.python("theirs.py", PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="CRITICAL")
    assert re.search(r"The challenger is version 1 0\.\d", printed)
    assert Path("titles/report.txt").read_text() in printed
    assert "Rows: 160" in printed and "Promoted: False" in printed and re.search("Refused: .*none.csv", printed)

    [parent] = company.post("flow_runs/filter", flows={"name": {"any_": ["nightly"]}})
    children = company.post("flow_runs/filter", flow_runs={"parent_flow_run_id": {"any_": [parent["id"]]}})
    assert [child["state_type"] for child in children] == ["COMPLETED", "COMPLETED"]
    assert "The voice challenger is version 1 (rules)" in "".join(map(company.log, children))


def test_a_command_reports_to_the_named_server_with_the_profiles_password(company, mlflow, tmp_path):
    assert "PREFECT_API_AUTH_STRING" in company.shelftalk(
        "ingest", "products.csv", PREFECT_API_AUTH_STRING=None, code=2
    )
    (tmp_path / ".prefect").mkdir()
    profile = f'active = "work"\n[profiles.work]\nPREFECT_API_AUTH_STRING = "{PASSWORD}"\n'
    (tmp_path / ".prefect/profiles.toml").write_text(profile)
    variables = {"HOME": str(tmp_path), "PREFECT_API_AUTH_STRING": None, "SHELFTALK_MLFLOW": mlflow}
    printed = company.shelftalk("ingest", "products.csv", **variables)
    assert company.api in printed and printed.count("In MLflow") == 1

    [run] = company.post(
        "flow_runs/filter", flows={"name": {"any_": ["ingest"]}}, flow_runs={"tags": {"all_": ["shelftalk"]}}
    )
    assert run["state_type"] == "COMPLETED" and f"In MLflow: {mlflow}" in company.log(run)


def test_up_starts_no_mlflow_beside_the_companys(company, mlflow):
    ports = dict(zip(("prefect", "mlflow", "review"), free_ports(3), strict=True))
    command = [sys.executable, "-m", "shelftalk_flows", "up", f"--set=ports={ports}"]
    with (
        socket.create_server(("127.0.0.1", ports["mlflow"])),
        company.start("up", command, SHELFTALK_MLFLOW=mlflow) as up,
    ):
        up.wait_for_line("Ctrl-C")
    assert f"MLflow:    {mlflow}/#/experiments/" in up.log.read_text()
    assert "shelftalk deploy --pool" in up.log.read_text()
    assert not Path(".shelftalk/logs/mlflow.log").exists()
