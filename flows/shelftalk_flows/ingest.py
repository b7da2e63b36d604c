"""A file to a snapshot."""

from collections.abc import Iterable

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from shelftalk.catalog.read import Source
from shelftalk.catalog.rows import CATALOG, LISTINGS, Table
from shelftalk.catalog.sides import Dataset
from shelftalk.catalog.snapshot import Snapshot, take_snapshot
from shelftalk.progress import tell
from shelftalk.registry.references import load_pins
from shelftalk.review.corrections import with_pins
from shelftalk.storage.s3 import Place
from shelftalk.tasks import TASKS
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.context import Context, flow_run


@task(cache_policy=NO_CACHE)
def ingest(context: Context, source: Source, folder: Place) -> Snapshot:
    config, file = context.config, source.path
    with context.child(f"ingest {file.name}") as run:
        items: Iterable[dict[str, str]] = source
        corrected: set[str] = set()
        for each in TASKS.values():
            if each.table == source.table:
                items = with_pins(each, items, load_pins(each, context.workspace), corrected)
        snapshot = take_snapshot(items, config.split, folder, source.table)
        run.log_settings({"file": file, "columns": source.columns, "split": config.split.model_dump()})
        run.log_data("snapshot", snapshot.path.stem, str(snapshot.path))
        run.log_metrics({**snapshot.metrics, "corrected": len(corrected)})
        if snapshot.set_aside:
            run.tag("set_aside", snapshot.set_aside)
    counts = snapshot.metrics
    tell(f"Ingested {file.name}: {counts['rows']:,} rows, {counts['labelled']:,} labelled")
    tell(f"  {source.mapping()}")
    if corrected:
        tell(f"  {len(corrected):,} of the labels are raters' corrections")
    if snapshot.set_aside:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in snapshot.reasons.items())
        tell(f"  set aside {counts['set_aside']:,} ({reasons}) in {snapshot.set_aside}")
    return snapshot


def ingest_all(context: Context, table: Table, data: str, val: str | None = None, test: str | None = None) -> Dataset:
    def store(file: str) -> str:
        return str(ingest(context, Source(file, context.config, table=table), context.workspace.snapshots).path)

    held_out = [file and store(file) for file in (val, test)]
    return Dataset(store(data), *held_out)


@flow(name="ingest")
def ingest_flow(file: str, listings: bool = False, setup: Setup = DEFAULT) -> Snapshot:
    """Stores a catalog, or a file of listings, as a snapshot."""
    with flow_run("ingest", setup) as context:
        source = Source(file, context.config, table=LISTINGS if listings else CATALOG)
        return ingest(context, source, context.workspace.snapshots)
