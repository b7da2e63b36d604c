"""The commands that run a flow. Files and settings are checked first, because Prefect takes seconds to start."""

import os
import signal
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from shelftalk.catalog.read import read_rows
from shelftalk.catalog.rows import SAMPLE
from shelftalk.progress import tell
from shelftalk.system import Task
from shelftalk.tasks import get_task
from shelftalk.text.lexicon import load_lexicon
from shelftalk.workspace import Workspace
from shelftalk_flows.cli.printing import print_outcome, print_table
from shelftalk_flows.config import Config


def run(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    catalog = arguments.catalog or str(SAMPLE)
    _check(get_task("voice"), config, [catalog])
    if not arguments.catalog:
        tell("Using the bundled sample: 2,000 synthetic products with model-written labels")
    with _prefect(workspace):
        from shelftalk_flows.run import run_flow

        print_outcome(run_flow(catalog, config, str(workspace.root)), workspace)


def ingest(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    read_rows(arguments.file, config.columns)
    with _prefect(workspace):
        from shelftalk_flows.ingest import ingest_flow

        snapshot = ingest_flow(arguments.file, config, str(workspace.root))
    print_table([[name, f"{round(value, 2):,}"] for name, value in snapshot.metrics.items()])
    print(f"Snapshot: {snapshot.path}")


def pretrain(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    read_rows(arguments.data, config.columns, ["description"], strict=False)
    with _prefect(workspace):
        from shelftalk_flows.pretrain import pretrain_flow

        encoder = pretrain_flow(arguments.data, config, str(workspace.root))
    print(f"To train from it: --set encoder={encoder.location} --set pretraining.steps=0")


def train(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if arguments.descriptions:
        read_rows(arguments.descriptions, config.columns, ["description"], strict=False)
    _check(get_task(arguments.task), config, [arguments.data, arguments.val, arguments.test], arguments.system)
    with _prefect(workspace):
        from shelftalk_flows.train import train_flow

        files = {name: getattr(arguments, name) for name in ("data", "val", "test", "descriptions")}
        outcome = train_flow(
            arguments.task, config=config, systems=arguments.system, workspace=str(workspace.root), **files
        )
        print_outcome(outcome, workspace)


def _check(task: Task, config: Config, files: Sequence[str | None], named: Sequence[str] = ()) -> None:
    for file in filter(None, files):
        read_rows(file, config.columns)
    load_lexicon(config.words)
    for name in config.chosen_systems(task, named):
        config.system_settings(task, name)


@contextmanager
def _prefect(workspace: Workspace) -> Iterator[None]:
    """Set up Prefect, which reads its settings on import, and run one flow at a time in a workspace."""
    defaults = {
        "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
        "PREFECT_HOME": str(workspace.root / "prefect"),
        "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "true",
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "180",
        # Stages tell their own progress, and Prefect would log a traceback for every bad input.
        "PREFECT_LOGGING_LEVEL": "CRITICAL",
        "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
        "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
    }
    for name, value in defaults.items():
        os.environ.setdefault(name, value)
    # Like Ctrl-C, so that Prefect's temporary server is stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with workspace.lock("flow"):
        tell("Starting the flow")
        yield
