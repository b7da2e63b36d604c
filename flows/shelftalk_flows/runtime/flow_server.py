"""The process of `shelftalk up` that runs flows: on the schedule, from Prefect's UI, and when a round is complete.

Its argument is a `Setup` as JSON.
"""

import logging
import sys
import threading
import time
from dataclasses import replace
from typing import Any

from prefect import get_client, serve
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy, FlowRun
from prefect.client.schemas.responses import DeploymentResponse
from prefect.deployments import run_deployment
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed
from prefect.types.entrypoint import EntrypointType

import shelftalk
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.config import Setup
from shelftalk_flows.runtime.complete_rounds import CompleteRound, complete_rounds
from shelftalk_flows.runtime.deployments import DEFAULT_NAME, Deployment, flow_deployments, promote_name

_FIRST_RELEASES_NAME = "shelftalk"  # of every deployment
_SECONDS_BETWEEN_LOOKS = 5


def main() -> None:
    setup = Setup.model_validate_json(sys.argv[1])
    config, workspace = setup.load()
    deployments = flow_deployments(DEFAULT_NAME, config, setup)
    with get_client(sync_client=True) as client:
        for each in deployments:
            if left := _left_by_up(client, each):
                _end_runs_left_behind(client, left, workspace)
            # Nothing serves that name, so its runs would queue for ever.
            if renamed := _left_by_up(client, replace(each, name=_FIRST_RELEASES_NAME)):
                _end_runs_left_behind(client, renamed, workspace)
                client.delete_deployment(renamed.id)
    threading.Thread(target=_gate_complete_rounds, args=(workspace,), daemon=True).start()
    serve(*map(_to_serve, deployments))


def _left_by_up(client: SyncPrefectClient, deployment: Deployment) -> DeploymentResponse | None:
    """This deployment as an earlier `up` has left it on the server."""
    try:
        found = client.read_deployment_by_name(deployment.full_name)
    except ObjectNotFound:
        return None
    is_ours = not found.work_pool_name and str(found.entrypoint).startswith("shelftalk_flows.")
    return found if is_ours else None


def _end_runs_left_behind(client: SyncPrefectClient, left: DeploymentResponse, workspace: Workspace) -> None:
    client.pause_deployment(left.id)  # which drops the schedule's runs, the late ones too. Serving resumes it.
    # Prefect takes a run that was killed for one that is at work, and would drop scheduled runs for minutes.
    for run in _runs(client, left, "PENDING", "RUNNING", "CANCELLING"):
        client.set_flow_run_state(run.id, Crashed(message="Shelftalk was stopped while it ran"))
    # A copied workspace has a copy of Prefect's database, whose queued runs would write into the original.
    original = _workspace_of(left.parameters)
    if not workspace.team.database and original != str(workspace.root):
        for run in _runs(client, left, "SCHEDULED"):
            if _workspace_of(run.parameters) == original:
                client.set_flow_run_state(run.id, Cancelled(message="The workspace was moved or copied"), force=True)


def _runs(client: SyncPrefectClient, deployment: DeploymentResponse, *states: str) -> list[FlowRun]:
    wanted = FlowRunFilter.model_validate(
        {"deployment_id": {"any_": [deployment.id]}, "state": {"type": {"any_": states}}}
    )
    runs: list[FlowRun] = []
    while page := client.read_flow_runs(flow_run_filter=wanted, offset=len(runs)):
        runs += page
    return runs


def _workspace_of(parameters: dict[str, Any]) -> object:
    setup = parameters.get("setup")
    return setup.get("workspace") if isinstance(setup, dict) else None


def _to_serve(deployment: Deployment) -> Any:
    drop = ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW)
    return deployment.flow.to_deployment(
        deployment.name,
        description=deployment.description,
        version=shelftalk.__version__,
        parameters=deployment.parameters,
        schedules=[deployment.schedule] if deployment.schedule else [],
        concurrency_limit=drop if deployment.one_at_a_time else None,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def _gate_complete_rounds(workspace: Workspace) -> None:
    reviews = Reviews(workspace)
    sent: set[CompleteRound] = set()
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        try:
            complete = complete_rounds(reviews)
            for round_ in complete - sent:
                parameters = {"task": round_.task, "by": "shelftalk up"}
                run_deployment(promote_name(DEFAULT_NAME), parameters=parameters, timeout=0)
            sent = complete
        except Exception:
            logging.getLogger(__name__).exception("Could not start the gate, and will try again")


if __name__ == "__main__":
    main()
