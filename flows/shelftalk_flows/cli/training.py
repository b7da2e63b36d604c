"""The commands that train. Files and settings are checked first, because Prefect takes seconds to start."""

from argparse import Namespace
from collections.abc import Sequence

from shelftalk.catalog.read import read_rows
from shelftalk.catalog.rows import SAMPLE
from shelftalk.progress import tell
from shelftalk.system import Task
from shelftalk.tasks import get_task
from shelftalk.text.lexicon import load_lexicon
from shelftalk.workspace import Workspace
from shelftalk_flows.cli.prefect_setup import prefect_running
from shelftalk_flows.cli.printing import print_outcome, print_table
from shelftalk_flows.config import Config


def run(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    catalog = arguments.catalog or str(SAMPLE)
    _check(get_task("voice"), config, [catalog])
    if not arguments.catalog:
        tell("Using the bundled sample: 2,000 synthetic products with model-written labels")
    with prefect_running(workspace):
        from shelftalk_flows.run import run_flow

        print_outcome(run_flow(catalog, config, str(workspace.root)), workspace)


def ingest(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    read_rows(arguments.file, config.columns)
    with prefect_running(workspace):
        from shelftalk_flows.ingest import ingest_flow

        snapshot = ingest_flow(arguments.file, config, str(workspace.root))
    print_table([[name, f"{round(value, 2):,}"] for name, value in snapshot.metrics.items()])
    print(f"Snapshot: {snapshot.path}")


def pretrain(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    read_rows(arguments.data, config.columns, ["description"], strict=False)
    with prefect_running(workspace):
        from shelftalk_flows.pretrain import pretrain_flow

        encoder = pretrain_flow(arguments.data, config, str(workspace.root))
    print(f"To train from it: --set encoder={encoder.location} --set pretraining.steps=0")


def train(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if arguments.descriptions:
        read_rows(arguments.descriptions, config.columns, ["description"], strict=False)
    _check(get_task(arguments.task), config, [arguments.data, arguments.val, arguments.test], arguments.system)
    with prefect_running(workspace):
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
