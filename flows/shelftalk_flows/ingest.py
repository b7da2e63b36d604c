"""A file to a snapshot."""

from pathlib import Path

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from shelftalk.catalog.read import read_rows
from shelftalk.catalog.rows import CATALOG, LISTINGS, Table
from shelftalk.catalog.sides import Dataset
from shelftalk.catalog.snapshot import Snapshot, take_snapshot
from shelftalk.progress import tell
from shelftalk.registry.references import load_pins
from shelftalk.review.corrections import apply_pins
from shelftalk.tasks import TASKS
from shelftalk_flows.config import Config
from shelftalk_flows.context import Context, flow_run


@task(cache_policy=NO_CACHE)
def ingest(context: Context, file: str, table: Table = CATALOG) -> Snapshot:
    config = context.config
    with context.child(f"ingest {Path(file).name}") as run:
        items = read_rows(file, config.columns, table=table)
        tasks = [each for each in TASKS.values() if each.table == table]
        corrected = sum(apply_pins(each, items, load_pins(each, context.workspace)) for each in tasks)
        snapshot = take_snapshot(items, config.split, context.workspace.snapshots, table)
        run.log_settings({"file": file, "columns": config.columns, "split": config.split.model_dump()})
        run.log_data("snapshot", snapshot.path.stem, str(snapshot.path))
        run.log_metrics({**snapshot.metrics, "corrected": corrected})
        if snapshot.set_aside:
            run.tag("set_aside", snapshot.set_aside)
    counts = snapshot.metrics
    tell(f"Ingested {Path(file).name}: {counts['rows']:,} rows, {counts['labelled']:,} labelled")
    if corrected:
        tell(f"  {corrected:,} of the labels are raters' corrections")
    if snapshot.set_aside:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in snapshot.reasons.items())
        tell(f"  set aside {counts['set_aside']:,} ({reasons}) in {snapshot.set_aside}")
    return snapshot


def ingest_all(context: Context, table: Table, data: str, val: str | None = None, test: str | None = None) -> Dataset:
    paths = [file and str(ingest(context, file, table).path) for file in (val, test)]
    return Dataset(str(ingest(context, data, table).path), *paths)


@flow(name="ingest")
def ingest_flow(file: str, config: Config, workspace: str | None = None, listings: bool = False) -> Snapshot:
    with flow_run("ingest", config, workspace) as context:
        return ingest(context, file, LISTINGS if listings else CATALOG)
