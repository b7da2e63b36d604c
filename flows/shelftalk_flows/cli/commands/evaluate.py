"""The command that scores a model, or predictions that were written elsewhere."""

import json
import math
import tempfile
from argparse import Namespace
from pathlib import Path, PurePath

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.data.read import Source
from shelftalk.data.rows import Row
from shelftalk.data.snapshot import Snapshot, read_snapshot, take_snapshot
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.s3 import Place
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk.text.clean import one_line
from shelftalk.training.evaluation.predictions import Predictions
from shelftalk.training.evaluation.report import Report, evaluate_model, evaluate_predictions, log_report
from shelftalk_flows.cli.models import load_model
from shelftalk_flows.cli.printing import format_score, print_table
from shelftalk_flows.config import Config

_CATEGORIES_SHOWN = 10
_CHARACTERS_OF_A_CATEGORY = 60


def evaluate(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    if arguments.model is not None and arguments.predictions is not None:
        raise InputError("give --model or --predictions, not both: predictions are scored as they are written")
    task = get_task(arguments.task)
    data = Source(arguments.data, config, ["title", task.label], table=task.table)
    settings: dict[str, object] = {"file": arguments.data}
    if arguments.predictions is None:
        model = load_model(task, arguments.model or "champion", config, workspace)
        if model.export_digest and not workspace.has("mlflow"):
            _print(_evaluate_unlogged(model, data, config), model.name, task, as_json=arguments.json)
            return
        snapshot, items = _labelled(task, data, config, workspace.snapshots)
        name = model.name
        # An exported model's number is from another registry.
        origin = {"export": arguments.model} if model.export_digest else {"version": model.version}
        settings |= {"system": model.system_name, **origin}
        report = evaluate_model(model, items)
    else:
        predictions = Predictions(task, arguments.predictions, data, config)
        snapshot, items = _labelled(task, data, config, workspace.snapshots)
        name = PurePath(arguments.predictions).name
        settings |= {"predictions": arguments.predictions}
        report = evaluate_predictions(task, items, predictions.for_items(items), config.lexicon(task))

    tracker = Tracker(workspace)
    with tracker.start(f"evaluate {name}") as run:
        run.log_settings(settings)
        run.log_data("eval", snapshot.path.stem, str(snapshot.path))
        log_report(run, "eval", report)
    _print(report, name, task, as_json=arguments.json)
    tell(f"MLflow has every category, and the worst titles: {tracker.page(run_id=run.id)}")


def _evaluate_unlogged(model: Model, data: Source, config: Config) -> Report:
    """Whoever was handed an exported model may have no workspace, and wants none."""
    with tempfile.TemporaryDirectory() as scratch:
        _, items = _labelled(model.task, data, config, Path(scratch))
    return evaluate_model(model, items)


def _print(report: Report, name: str, task: Task, *, as_json: bool) -> None:
    if as_json:
        _print_json(report)
    else:
        print(f"{name} on {report.metrics['rows']:,.0f} titles, with 95% intervals:")
        _print_intervals(report)
        if report.model_labelled:
            print(f"{report.model_labelled}.")
        _print_calibration(report)
        _print_categories(report, task.metrics.main)


def _labelled(task: Task, data: Source, config: Config, folder: Place) -> tuple[Snapshot, list[Row]]:
    rows = list(data)
    snapshot = take_snapshot(rows, config.split, folder, task.table)
    usable = read_snapshot(snapshot.path)
    items = task.examples(usable)
    if not items:
        raise InputError(f"{data.path} has no usable row with a {task.label}")
    left_out = len(rows) - sum(bool(row[task.label]) for row in usable)
    if left_out:
        tell(f"Leaving out {left_out:,} rows that are unusable or have no {task.label}")
    return snapshot, items


def _print_json(report: Report) -> None:
    """JSON has no NaN, so a metric that applies to no row is left out."""
    print(json.dumps({name: value for name, value in report.metrics.items() if math.isfinite(value)}))


def _print_intervals(report: Report) -> None:
    cells = {
        row["metric"]: f"{row['mean']:.4f} ({row['low']:.4f} to {row['high']:.4f})"
        for row in report.intervals.to_dict("records")
    }
    served = [name for name in cells if not name.startswith("raw_")]
    lines = [[name, cells[name], cells.get(f"raw_{name}", "")] for name in served]
    if any(f"raw_{name}" in cells for name in served):
        lines.insert(0, ["", "as served", "raw"])
    print_table(lines)


def _print_calibration(report: Report) -> None:
    if report.calibration is not None:
        print("\nHow well the confidence predicts facts_kept:")
        names = ("calibration_error", "facts_kept_in_surest_half")
        print_table([[name, f"{report.metrics[name]:.4f}"] for name in names])


def _print_categories(report: Report, metric: str) -> None:
    print("\nThe largest categories:")
    lines = [["category", "rows", metric]]
    for row in report.categories.head(_CATEGORIES_SHOWN).to_dict("records"):
        category = one_line(row["category"])[:_CHARACTERS_OF_A_CATEGORY]
        lines.append([category, f"{row['rows']:,}", format_score(row[metric])])
    print_table(lines)
