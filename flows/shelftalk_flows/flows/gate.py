"""A deployed shop's light look at its rounds. It starts no MLflow run, and does not import MLflow."""

from datetime import UTC, datetime

from prefect import flow, get_run_logger
from prefect.deployments import run_deployment

from shelftalk.lifecycle.review.database import Reviews
from shelftalk.storage.files import digest
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.runtime.complete_rounds import CompleteRound, complete_rounds


@flow(name="gate")
def gate_flow(promote: str) -> None:
    """Starts `promote` for each review round that has all its ratings.

    Args:
        promote: The deployment to start, as FLOW/NAME.
    """
    workspace = Workspace.at()  # from the variables of the deployment. Checking its settings would import torch.
    rounds = complete_rounds(Reviews(workspace)) if workspace.has("reviews") else set()
    if not rounds:
        get_run_logger().info("No round is complete")
    for round_ in sorted(rounds):
        get_run_logger().info("Round %d of %s is complete, so it goes to %s", round_.id, round_.task, promote)
        parameters = {"task": round_.task, "by": "shelftalk deploy"}
        run_deployment(
            promote, parameters=parameters, timeout=0, as_subflow=False, idempotency_key=_key(promote, round_)
        )


def _key(promote: str, round_: CompleteRound) -> str:
    """Prefect starts one run for a key. So a promotion that fails is tried again each day, and not at each look."""
    today = datetime.now(UTC).date()
    return digest(promote, round_.id, str(round_.opened_at), round_.extended, str(today))
