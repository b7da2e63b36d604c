"""What the schedule runs: today's exports to titles, and to a retraining if they give a reason."""

from prefect import flow, get_run_logger

from shelftalk.lifecycle.refresh.pipeline import refresh
from shelftalk.training.pipeline import raise_failures
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@flow(name="refresh")
def refresh_flow(
    catalog: str | None = None,
    listings: str | None = None,
    output: str | None = None,
    setup: Setup = DEFAULT,
    accept: bool = False,
) -> str:
    """Writes titles for the new and changed products, and retrains if there is a reason. It promotes nothing.

    Args:
        accept: Publish an export that was held back, this once.
    """
    with flow_run("refresh", setup) as runner:
        report, outcomes = refresh(runner, runner.config, catalog, listings, output, accept=accept)
        get_run_logger().info("%s", report)
        raise_failures(runner.context, outcomes)
        return report
