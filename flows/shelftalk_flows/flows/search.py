"""Labelled listings to the best settings of quality systems."""

from collections.abc import Sequence

from prefect import flow, get_run_logger

from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.training.search.stage import SearchResult, search_systems
from shelftalk_flows.config import DEFAULT, PathText, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@flow(name="search")
def search_flow(
    data: PathText, val: PathText | None = None, systems: Sequence[str] = (), setup: Setup = DEFAULT
) -> list[SearchResult]:
    """Finds the best settings of quality systems.

    Args:
        data: A file of listings with a good column.
        val: A file to validate on. By default, a part of the data.
        systems: The systems to search, such as rf-bow. By default, those of the profile.
        setup: The settings and the workspace.
    """
    with flow_run("search", setup) as runner:
        dataset = runner.run("ingest", ingest_dataset, QUALITY.table, data, val, None, QUALITY)
        results = search_systems(runner, QUALITY, dataset, systems)
    for found in results:
        get_run_logger().info("The best trial of %s has an MCC of %.1f: %s", found.system, found.score, found.values)
    return results
