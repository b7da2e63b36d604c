"""Labelled listings to the best settings of quality systems."""

from collections.abc import Sequence

from prefect import flow

from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.training.search.stage import SearchResult, search_systems
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@flow(name="search")
def search_flow(
    data: str, val: str | None = None, systems: Sequence[str] = (), setup: Setup = DEFAULT
) -> list[SearchResult]:
    """Finds the best settings of quality systems."""
    with flow_run("search", setup) as runner:
        dataset = runner.run("ingest", ingest_dataset, QUALITY.table, data, val)
        return search_systems(runner, QUALITY, dataset, systems)
