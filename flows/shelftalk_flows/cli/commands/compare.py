"""The command that scores two models on the same rows, and shows where they differ."""

import json
from argparse import Namespace
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import JudgingTask, Task
from shelftalk.data.read import Source
from shelftalk.data.rows import Row
from shelftalk.data.snapshot import read_snapshot, take_snapshot
from shelftalk.data.split import group
from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.version import Version
from shelftalk.storage.s3 import Place
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import get_task
from shelftalk.training.comparison import held_out_rows, trained_on
from shelftalk.training.evaluation.paired import Comparison, compare_models
from shelftalk.training.evaluation.paired_log import log_comparison
from shelftalk_flows.cli.models import load_model
from shelftalk_flows.cli.printing import format_score, print_table
from shelftalk_flows.config import Config

_TITLES_SHOWN = 10
_CHARACTERS_SHOWN = 160  # of an input


class _Data(NamedTuple):
    """What the models are compared on."""

    items: list[Row]
    notes: list[str]  # for the user
    snapshot: Place | None = None  # of the user's file


def compare(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    source = None if arguments.data is None else Source(arguments.data, config, table=task.table)
    a = load_model(task, arguments.first, config, workspace)
    b = load_model(task, arguments.second, config, workspace)
    tracker = Tracker(workspace)
    data = _from_file(tracker, [a, b], source, config) if source else _held_out(tracker, [a, b])
    for note in data.notes:
        tell(note)

    comparison = compare_models(a, b, data.items)
    with tracker.start(comparison.name) as run:
        if data.snapshot:
            run.log_settings({"file": arguments.data})
            run.log_data("eval", data.snapshot.stem, str(data.snapshot))
        log_comparison(run, tracker.experiment_id, comparison, data.notes)
    if arguments.json:
        _print_json(comparison, data.notes, run.id)
    else:
        _print_scores(comparison)
        _print_titles(comparison)
        print(f"\nIn MLflow: {tracker.page(run_id=run.id)}")


def _registered_version(tracker: Tracker, model: Model) -> Version | None:
    """An exported model has none, as its number is from another registry."""
    return None if model.export_digest else Registry(tracker, model.task).get(model.version)


def _held_out(tracker: Tracker, models: list[Model]) -> _Data:
    task = models[0].task
    versions = []
    for model in models:
        if version := _registered_version(tracker, model):
            versions.append(version)
        elif model.system_name not in task.untrained:
            raise InputError(f"{_unknown_training(model)} Give rows that are new to it with --data FILE")
    # Systems that need no training have no data of their own, so they get that of the last training.
    items, bundled = held_out_rows(task, tracker, versions or Registry(tracker, task).versions()[:1])
    if not items:
        raise InputError(f"no row with a {task.label} label is new to both models: give some with --data FILE")
    notes = ["The rows are validation rows that neither model was trained on."]
    if bundled:
        notes.append(f"{bundled:,} of them are bundled, model-labelled products. To use your own, add --data FILE.")
    return _Data(items, notes)


def _from_file(tracker: Tracker, models: list[Model], source: Source, config: Config) -> _Data:
    task = models[0].task
    snapshot = take_snapshot(source, config.split, tracker.workspace.snapshots, task.table)
    items = task.items(read_snapshot(snapshot.path))
    if not items:
        raise InputError(f"{source.path} has no usable row")
    notes = []
    if unusable := snapshot.metrics["set_aside"]:
        notes.append(f"{unusable:,} unusable rows of the file are left out.")
    labelled = [item for item in items if item[task.label]]
    if labelled:
        if len(labelled) < len(items):
            notes.append(
                f"{len(items) - len(labelled):,} of the {len(items):,} rows have no label, and are not scored."
            )
        warnings = (_warning_about_training(tracker, model, labelled) for model in models)
        notes += dict.fromkeys(filter(None, warnings))
    return _Data(items, notes, snapshot.path)


def _warning_about_training(tracker: Tracker, model: Model, labelled: list[Row]) -> str:
    """Empty if all the rows are new to the model."""
    if model.system_name in model.task.untrained:
        return ""
    version = _registered_version(tracker, model)
    if version is None:
        return _unknown_training(model)
    try:
        seen = trained_on(model.task, tracker, version)
    except (InputError, FileNotFoundError):  # its snapshots are gone
        return _unknown_training(model)
    count = sum(group(item) in seen for item in labelled)
    if not count:
        return ""
    return (
        f"{version.name} was trained on {count:,} of the {len(labelled):,} labelled rows, or on variants of them, "
        "so its scores are too high."
    )


def _unknown_training(model: Model) -> str:
    return f"It is not known which rows {model.name} was trained on."


def _print_json(comparison: Comparison, notes: list[str], run_id: str) -> None:
    printed = {
        "task": comparison.task.name,
        "a": comparison.a,
        "b": comparison.b,
        "rows": comparison.rows,
        "labelled_rows": comparison.labelled_rows,
        "model_labelled_rows": comparison.references.count,
        "metrics": {name: found._asdict() for name, found in comparison.metrics.items()},
        "differing": [title._asdict() for title in comparison.differing],
        "notes": notes,
        "run_id": run_id,
    }
    print(json.dumps(printed))


def _print_scores(comparison: Comparison) -> None:
    print(comparison.conclusion())
    if not comparison.metrics:
        return
    lines = [["metric", f"A: {comparison.a}", f"B: {comparison.b}", "A - B", "95% interval"]]
    for name, found in comparison.metrics.items():
        lines.append([name, format_score(found.a), format_score(found.b), f"{found.difference:+.3f}", found.interval])
    print()
    print_table(lines)


def _print_titles(comparison: Comparison) -> None:
    task = comparison.task
    if not comparison.differing:
        print(f"\nTheir outputs are the same on all {comparison.rows:,} rows.")
        return
    shown = sorted(comparison.differing, key=lambda title: -abs(title.difference or 0))[:_TITLES_SHOWN]
    which = ""
    if len(shown) < len(comparison.differing):
        which = f". The {len(shown)} whose scores differ most" if comparison.metrics else f". The first {len(shown)}"
    print(f"\nTheir outputs differ on {len(comparison.differing):,} of {comparison.rows:,} rows{which}:")
    for title in shown:
        print(f"  {' '.join(title.input.split())[:_CHARACTERS_SHOWN]}")
        print(f"    A:         {_in_words(task, title.a)}")
        print(f"    B:         {_in_words(task, title.b)}")
        if title.reference is not None:
            print(f"    reference: {_in_words(task, title.reference)}")


def _in_words(task: Task, output: str | int) -> str:
    if isinstance(task, JudgingTask):
        return "good" if int(output) else "bad"
    return " ".join(str(output).split()) or "(no title)"
