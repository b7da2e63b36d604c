"""What a flow run shows in Prefect's UI beside its tasks: its progress, its result, and a link to MLflow."""

import logging
from collections.abc import Sequence

from prefect import get_run_logger
from prefect.artifacts import create_link_artifact
from prefect.context import FlowRunContext
from prefect.logging.handlers import APILogHandler

from shelftalk.common.progress import tell
from shelftalk.training.context import RunContext
from shelftalk.training.outcome import Outcome
from shelftalk_flows.runtime.mlflow_page import mlflow_page


def show_progress() -> None:
    """From now on, what `tell` prints also goes to the log of the flow run in which it is told."""
    logger = logging.getLogger("shelftalk")
    logger.setLevel(logging.INFO)
    logger.propagate = False  # or Prefect would print each line a second time
    if not any(isinstance(handler, APILogHandler) for handler in logger.handlers):
        handler = APILogHandler()
        handler.addFilter(_is_in_a_flow_run)
        logger.addHandler(handler)


def _is_in_a_flow_run(_: logging.LogRecord) -> bool:
    return FlowRunContext.get() is not None


def log_challengers(outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        if best := outcome.challenger:
            get_run_logger().info("The %s challenger is version %d (%s)", outcome.task, best.version, best.system)


def link_to_mlflow(context: RunContext) -> None:
    if page := mlflow_page(context.tracker, context.run_id):
        create_link_artifact(page, "Open in MLflow", "mlflow-run", "This run in MLflow")
        tell(f"In MLflow: {page}")
