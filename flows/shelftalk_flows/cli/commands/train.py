"""The commands that train. Files and settings are checked first, because Prefect takes seconds to start."""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial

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
from shelftalk_flows.cli.prefect_setup import prefect_flow
from shelftalk_flows.cli.printing import print_table
from shelftalk_flows.config import Config


def run(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    catalog = arguments.catalog
    listings = arguments.listings
    if not catalog and not listings:
        # The other bundled products join in as they do for any catalog, and training says how many.
        tell("Using the bundled sample as the catalog: 2,000 model-written products and labels, and synthetic listings")
        catalog = str(SAMPLE)
        listings = _write_sample_listings(config, workspace)
    for task in TASKS.values():
        file = catalog if task.table == CATALOG else listings
        if file:
            _check(task, config, [file])
    with prefect_flow("run:run_flow", arguments, workspace) as flow:
        _train_and_print(lambda: flow(catalog, listings), workspace)


def _write_sample_listings(config: Config, workspace: Workspace) -> str:
    rows = synthetic_listings(list(Source(SAMPLE, FileSettings())), config.synthetic_products, config.seed)
    # As JSON Lines: a spreadsheet's guard would change a title that starts with "+".
    path = workspace.root / "synthetic-listings.jsonl"
    write_rows(path, rows, LISTINGS.columns)
    return str(path)


def ingest(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    Source(arguments.file, config, table=LISTINGS if arguments.listings else CATALOG).count()
    with prefect_flow("ingest:ingest_flow", arguments, workspace) as flow:
        snapshot = flow(arguments.file, arguments.listings)
    print_table([[name, f"{round(value, 2):,}"] for name, value in snapshot.metrics.items()])
    print(f"Snapshot: {snapshot.path}")


def pretrain(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    Source(arguments.data, config, ["description"], strict=False).count()
    from shelftalk.training.encoders import check_encoder_setting  # it imports MLflow, so after the file is checked

    check_encoder_setting(config)
    with prefect_flow("pretrain:pretrain_flow", arguments, workspace) as flow:
        folder = flow(arguments.data)
    print(f"To train from it: --set encoder={folder} --set pretraining.steps=0")


def train(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if arguments.descriptions:
        Source(arguments.descriptions, config, ["description"], strict=False).count()
    files = [arguments.data, arguments.val, arguments.test]
    _check(get_task(arguments.task), config, [*files, arguments.labels], arguments.system)
    with prefect_flow("train:train_flow", arguments, workspace) as flow:
        start = partial(flow, arguments.task, *files, arguments.descriptions, arguments.system, labels=arguments.labels)
        _train_and_print(lambda: [start()], workspace)


def _train_and_print(train: Callable[[], Sequence[Outcome]], workspace: Workspace) -> None:
    """What did train is printed even if some of it failed."""
    from shelftalk_flows.cli.outcomes import print_outcomes  # it imports MLflow, and a bad file is refused before that

    try:
        print_outcomes(train(), workspace)
    except PartlyFailedError as error:
        print_outcomes(error.outcomes, workspace)
        if all(isinstance(cause, InputError) for cause in error.failures.values()):
            raise InputError(str(error)) from None
        raise


def search(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task("quality")
    _check(task, config, [arguments.data, arguments.val], config.searchable(task, arguments.system))
    with prefect_flow("search:search_flow", arguments, workspace) as flow:
        results = flow(arguments.data, arguments.val, arguments.system)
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
    from shelftalk.training.encoders import check_encoder_of  # it imports MLflow, so after the files are checked

    check_encoder_of(config, task, named)
