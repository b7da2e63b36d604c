"""The commands that use a model. They start no flow."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

from shelftalk.errors import InputError
from shelftalk.model import Model
from shelftalk.progress import tell
from shelftalk.registry.references import ALIASES, best_reference, load_reference
from shelftalk.system import Row, Task
from shelftalk.tasks import get_task
from shelftalk.workspace import Workspace
from shelftalk_flows.cli.printing import print_report
from shelftalk_flows.config import Config

if TYPE_CHECKING:
    from shelftalk.quality.judge import Judge


def generate(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task(arguments.task)
    if not task.fact_check:
        raise InputError(f"{task.name} models write no titles: use `shelftalk check`")
    _predict_file(task, arguments, config, workspace, lambda output: output["status"])


def check(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    def verdict(output: Row) -> str:
        return "good" if output["good"] else "rejected" if output["issues"].startswith("rejected") else "bad"

    if arguments.precision is not None and not 0 < arguments.precision <= 1:
        raise InputError("--precision takes a share over 0 and at most 1, such as 0.95")
    _predict_file(get_task("quality"), arguments, config, workspace, verdict, arguments.precision)


def _predict_file(
    task: Task,
    arguments: Namespace,
    config: Config,
    workspace: Workspace,
    kind: Callable[[Row], str],
    precision: float | None = None,
) -> None:
    from shelftalk.catalog.read import read_rows  # here, so that `say` does not wait for pandas
    from shelftalk.catalog.write import check_output, write_rows

    output = Path(arguments.output)
    check_output(output)
    rows = read_rows(arguments.input, config.columns, task.required, table=task.table)
    if output.exists() and output.samefile(arguments.input):
        raise InputError(f"{output} is the input too: choose another name")
    model = _load(task, arguments.model, config, workspace)
    if precision:
        cast("Judge", model.system).aim_for(precision)
    outputs = model.predict(rows)
    write_rows(output, outputs, task.outputs)
    counts = "".join(f", {count:,} {name}" for name, count in Counter(map(kind, outputs)).most_common())
    print(f"Wrote {output} with {model.name}: {len(outputs):,} rows{counts}")


def say(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    task = get_task("voice")
    reference = arguments.model or best_reference(task, workspace)
    model = _load(task, reference, config, workspace)
    [output] = model.predict([{column: getattr(arguments, column) for column in task.inputs}])
    if output["status"] == "rejected":
        raise InputError(output["reason"])
    print(output[task.label], flush=True)
    alias = f"the {reference}, " if reference in ALIASES else ""
    why = f"; {output['status']}: {output['reason']}" if output["reason"] else ""
    tell(f"(by {alias}{model.name}{why})")


def evaluate(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    from shelftalk.catalog.read import read_rows
    from shelftalk.catalog.snapshot import read_snapshot, take_snapshot
    from shelftalk.evaluation.report import evaluate_model
    from shelftalk.registry.tracking import Tracker

    task = get_task(arguments.task)
    items = read_rows(arguments.data, config.columns, [*task.required, task.label], table=task.table)
    model = _load(task, arguments.model, config, workspace)
    snapshot = take_snapshot(items, config.split, workspace.snapshots, task.table)
    usable = read_snapshot(snapshot.path)
    if not (rows := task.examples(usable)):
        raise InputError(f"{arguments.data} has no usable row with a {task.label}")
    if left_out := len(items) - sum(bool(row[task.label]) for row in usable):
        tell(f"Leaving out {left_out:,} rows that are unusable or have no {task.label}")
    with Tracker(workspace).start(f"evaluate {model.name}") as run:
        run.log_settings({"system": model.system_name, "version": model.version, "file": arguments.data})
        run.log_data("eval", snapshot.path.stem, str(snapshot.path))
        report = evaluate_model(model, rows)
        run.log_report("eval", report)
    print_report(model, report)


def _load(task: Task, reference: str, config: Config, workspace: Workspace) -> Model:
    own_words = config.lexicon(task) if (files := config.own_lists(task)) else None
    model = load_reference(task, reference, workspace, own_words)
    if own_words and own_words.model_dump() != model.lexicon.model_dump():
        tell(f"{model.name} keeps the word lists that it was made with: train again to use {', '.join(files.values())}")
    return model
