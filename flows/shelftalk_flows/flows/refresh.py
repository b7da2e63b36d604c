"""What the schedule runs: today's exports to titles, and to a retraining if they give a reason."""

from dataclasses import dataclass

from prefect import flow, get_run_logger

from shelftalk.lifecycle.refresh.pipeline import refresh
from shelftalk.training.outcome import Outcome
from shelftalk_flows.config import DEFAULT, PathText, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@dataclass(frozen=True)
class Refreshed:
    report: str  # as in report.txt
    folder: str  # that holds the titles: a path, or an s3:// address
    retrained: list[Outcome]  # one for each task that had a reason


@flow(name="refresh")
def refresh_flow(
    catalog: PathText | None = None,
    listings: PathText | None = None,
    output: PathText | None = None,
    setup: Setup = DEFAULT,
    accept: bool = False,
) -> Refreshed:
    """Writes titles for the new and changed products, and retrains if there is a reason. It promotes nothing.

    Args:
        catalog: The shop's export of products. By default, the setting refresh.catalog.
        listings: Its export of sellers' listings. By default, the setting refresh.listings.
        output: The folder for the titles and the report. By default, the setting refresh.output.
        setup: The settings and the workspace.
        accept: Publish an export that was held back, this once.
    """
    with flow_run("refresh", setup) as runner:
        report, outcomes = refresh(runner, runner.config, catalog, listings, output, accept=accept)
        get_run_logger().info("%s", report)
        if outcomes:
            from shelftalk.training.pipeline import raise_failures  # takes seconds to import, unless it has trained

            raise_failures(runner.context, outcomes)
        return Refreshed(report, str(output or runner.config.refresh.output), outcomes)
