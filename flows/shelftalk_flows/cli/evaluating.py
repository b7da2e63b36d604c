"""The command that scores a model, or predictions that were written elsewhere."""

import json
import math
from argparse import Namespace
from pathlib import PurePath

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.data.read import Source
from shelftalk.data.rows import Row
from shelftalk.data.snapshot import Snapshot, read_snapshot, take_snapshot
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk.training.evaluation.predictions import Predictions
from shelftalk.training.evaluation.report import Report, evaluate_model, evaluate_predictions, log_report
from shelftalk_flows.cli.printing import print_report
from shelftalk_flows.cli.using import load_model
from shelftalk_flows.config import Config


def evaluate(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if arguments.model is not None and arguments.predictions is not None:
        raise InputError("give --model or --predictions, not both: predictions are scored as they are written")
    task = get_task(arguments.task)
    data = Source(arguments.data, config, ["title", task.label], table=task.table)
    settings: dict[str, object] = {"file": arguments.data}
    if arguments.predictions is None:
        model = load_model(task, arguments.model or "champion", config, workspace)
        snapshot, items = _labelled(task, data, config, workspace)
        name = model.name
        settings |= {"system": model.system_name, "version": model.version}
        report = evaluate_model(model, items)
    else:
        predictions = Predictions(task, arguments.predictions, data, config)
        snapshot, items = _labelled(task, data, config, workspace)
        name = PurePath(arguments.predictions).name
        settings |= {"predictions": arguments.predictions}
        report = evaluate_predictions(task, items, predictions.for_items(items), config.lexicon(task))

    with Tracker(workspace).start(f"evaluate {name}") as run:
        run.log_settings(settings)
        run.log_data("eval", snapshot.path.stem, str(snapshot.path))
        log_report(run, "eval", report)
    if arguments.json:
        _print_json(report)
    else:
        print_report(task, name, report)


def _labelled(task: Task, data: Source, config: Config, workspace: Workspace) -> tuple[Snapshot, list[Row]]:
    rows = list(data)
    snapshot = take_snapshot(rows, config.split, workspace.snapshots, task.table)
    usable = read_snapshot(snapshot.path)
    items = task.examples(usable)
    if not items:
        raise InputError(f"{data.path} has no usable row with a {task.label}")
    if left_out := len(rows) - sum(bool(row[task.label]) for row in usable):
        tell(f"Leaving out {left_out:,} rows that are unusable or have no {task.label}")
    return snapshot, items


def _print_json(report: Report) -> None:
    """JSON has no NaN, so a metric that applies to no row is left out."""
    print(json.dumps({name: value for name, value in report.metrics.items() if math.isfinite(value)}))
