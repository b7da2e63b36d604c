"""The process of `shelftalk up` that runs flows: on the schedule, from Prefect's UI, and when a round is complete.

Its argument is a `Setup` as JSON.
"""

import logging
import sys
import threading
import time
from typing import Any, NamedTuple

from prefect import get_client, serve
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.deployments import run_deployment
from prefect.schedules import Cron
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.rounds import open_round, progress
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk_flows.config import Setup
from shelftalk_flows.flows.ingest import ingest_flow
from shelftalk_flows.flows.pretrain import pretrain_flow
from shelftalk_flows.flows.promote import promote_flow
from shelftalk_flows.flows.refresh import refresh_flow
from shelftalk_flows.flows.run import run_flow
from shelftalk_flows.flows.search import search_flow
from shelftalk_flows.flows.train import train_flow

NAME = "shelftalk"
_FLOWS: tuple[Any, ...] = (run_flow, ingest_flow, pretrain_flow, train_flow, search_flow, promote_flow, refresh_flow)
_SECONDS_BETWEEN_LOOKS = 5


class _CompleteRound(NamedTuple):
    task: str
    id: int
    extended: bool  # an extended round is complete a second time, and then goes to the gate again


def main() -> None:
    setup = Setup.model_validate_json(sys.argv[1])
    _end_runs_left_behind()
    deployments = [_deployment(flow, setup) for flow in _FLOWS]
    _, workspace = setup.load()
    threading.Thread(target=_gate_complete_rounds, args=(workspace,), daemon=True).start()
    serve(*deployments)


def _deployment(flow: Any, setup: Setup) -> Any:
    options: dict[str, Any] = {}
    if flow is refresh_flow:
        # A scheduled run that finds the last one still at work is dropped, and does not queue.
        drop = ConcurrencyLimitStrategy.CANCEL_NEW
        options["concurrency_limit"] = ConcurrencyLimitConfig(limit=1, collision_strategy=drop)
        config, _ = setup.load()
        if config.refresh.catalog or config.refresh.listings:
            options["schedule"] = Cron(config.refresh.cron, timezone=config.refresh.timezone)
    parameters = {"setup": setup.model_dump()}
    return flow.to_deployment(NAME, parameters=parameters, entrypoint_type=EntrypointType.MODULE_PATH, **options)


def _end_runs_left_behind() -> None:
    """Prefect takes a run that was killed for one that is at work, and would drop scheduled runs for minutes."""
    unfinished = FlowRunFilter.model_validate({"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}})
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=unfinished):
            if run.deployment_id:
                client.set_flow_run_state(run.id, Crashed(message="Shelftalk was stopped while it ran"))


def _gate_complete_rounds(workspace: Workspace) -> None:
    reviews = Reviews(workspace)
    sent: set[_CompleteRound] = set()
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        try:
            complete = _complete_rounds(reviews)
            for round_ in complete - sent:
                run_deployment(f"promote/{NAME}", parameters={"task": round_.task, "by": "shelftalk up"}, timeout=0)
            sent = complete
        except Exception:
            logging.getLogger(__name__).exception("Could not start the gate, and will try again")


def _complete_rounds(reviews: Reviews) -> set[_CompleteRound]:
    complete = set()
    with reviews.transaction() as session:
        for task in TASKS:
            round_ = open_round(session, task)
            if round_ and progress(round_).complete:
                complete.add(_CompleteRound(task, round_.id, round_.extended))
    return complete


if __name__ == "__main__":
    main()
