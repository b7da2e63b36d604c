"""The commands that train. Files and settings are checked first, because Prefect takes seconds to start."""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data.listings.synthetic import synthetic_listings
from shelftalk.data.read import Source
from shelftalk.data.rows import CATALOG, LISTINGS, SAMPLE
from shelftalk.data.settings import FileSettings
from shelftalk.data.write import write_rows
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS, get_task
from shelftalk.training.outcome import Outcome, PartlyFailedError
from shelftalk_flows.cli.prefect_setup import prefect_running
from shelftalk_flows.cli.printing import print_outcomes, print_table
from shelftalk_flows.config import Config


def run(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    catalog, listings = arguments.catalog, arguments.listings
    if not catalog and not listings:
        # The other bundled products join in as they do for any catalog, and training says how many.
        tell("Using the bundled sample as the catalog: 2,000 model-written products and labels, and synthetic listings")
        catalog, listings = str(SAMPLE), _write_sample_listings(config, workspace)
    for task in TASKS.values():
        if file := catalog if task.table == CATALOG else listings:
            _check(task, config, [file])
    with prefect_running(arguments, workspace) as setup:
        from shelftalk_flows.flows.run import run_flow

        _show(lambda: run_flow(catalog, listings, setup), workspace)


def _write_sample_listings(config: Config, workspace: Workspace) -> str:
    rows = synthetic_listings(list(Source(SAMPLE, FileSettings())), config.synthetic_products, config.seed)
    # As JSON Lines: a spreadsheet's guard would change a title that starts with "+".
    write_rows(path := workspace.root / "synthetic-listings.jsonl", rows, LISTINGS.columns)
    return str(path)


def ingest(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    Source(arguments.file, config, table=LISTINGS if arguments.listings else CATALOG).count()
    with prefect_running(arguments, workspace) as setup:
        from shelftalk_flows.flows.ingest import ingest_flow

        snapshot = ingest_flow(arguments.file, arguments.listings, setup)
    print_table([[name, f"{round(value, 2):,}"] for name, value in snapshot.metrics.items()])
    print(f"Snapshot: {snapshot.path}")


def pretrain(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    Source(arguments.data, config, ["description"], strict=False).count()
    with prefect_running(arguments, workspace) as setup:
        from shelftalk_flows.flows.pretrain import pretrain_flow

        folder = pretrain_flow(arguments.data, setup)
    print(f"To train from it: --set encoder={folder} --set pretraining.steps=0")


def train(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if arguments.descriptions:
        Source(arguments.descriptions, config, ["description"], strict=False).count()
    _check(get_task(arguments.task), config, [arguments.data, arguments.val, arguments.test], arguments.system)
    with prefect_running(arguments, workspace) as setup:
        from shelftalk_flows.flows.train import train_flow

        files = {name: getattr(arguments, name) for name in ("data", "val", "test", "descriptions")}
        _show(lambda: [train_flow(arguments.task, **files, systems=arguments.system, setup=setup)], workspace)


def _show(flow: Callable[[], Sequence[Outcome]], workspace: Workspace) -> None:

    try:
        print_outcomes(flow(), workspace)
    except PartlyFailedError as error:
        print_outcomes(error.outcomes, workspace)
        if all(isinstance(cause, InputError) for cause in error.failures.values()):
            raise InputError(str(error)) from None
        raise


def search(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task("quality")
    _check(task, config, [arguments.data, arguments.val], config.searchable(task, arguments.system))
    with prefect_running(arguments, workspace) as setup:
        from shelftalk_flows.flows.search import search_flow

        results = search_flow(arguments.data, arguments.val, arguments.system, setup)
    for found in results:
        print(f"\n{found.system}: the best of {found.trials} trials has a cross-validated MCC of {found.score:.1f}")
        print_table([[f"systems.{found.system}.{key}", json.dumps(value)] for key, value in found.values.items()])
    print("\n`shelftalk train quality` with the same data and settings uses these, and does not search again.")


def _check(task: Task, config: Config, files: Sequence[str | None], named: Sequence[str] = ()) -> None:
    for file in filter(None, files):
        Source(file, config, table=task.table).count()
    config.lexicon(task)
    for name in config.chosen_systems(task, named):
        config.system_settings(task, name)
