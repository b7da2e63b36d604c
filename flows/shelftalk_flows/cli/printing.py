"""Results for a terminal."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from shelftalk.core.task import Task, WritingTask
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.text.clean import one_line
from shelftalk.training.outcome import Outcome, Trained

if TYPE_CHECKING:
    from shelftalk.training.evaluation.report import Report

_CATEGORIES = 10


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_outcomes(outcomes: Sequence[Outcome], workspace: Workspace) -> None:
    from shelftalk.registry.tracking import UI_VARIABLES, Tracker

    finished = [(outcome, outcome.challenger) for outcome in outcomes if outcome.challenger]
    if not finished:
        return
    for outcome, best in finished:
        _print_outcome(outcome, best)
    tracker = Tracker(workspace)
    command = shlex.join([*(f"{name}={value}" for name, value in UI_VARIABLES.items()), *tracker.ui_command()])
    print(f"\nCompare the runs in MLflow:\n  {command}\n  {tracker.page()}")
    _print_way_to_champion(*finished[0], workspace)


def _print_outcome(outcome: Outcome, best: Trained) -> None:
    task = TASKS[outcome.task]
    validation = "bundled validation" if outcome.validated_on_bundled else "validation"
    if best.examples:
        held_out = "Held-out bundled" if outcome.validated_on_bundled else "Held-out"
        print(f"\n{held_out} titles for {task.name}, before and after {best.system}:")
    for example in best.examples:
        given = " | ".join(one_line(example[column]) for column in task.unit.shown if example[column])
        output = {0: f"bad {example.get('issues', '')}", 1: "good"}.get(example["output"], example["output"])
        print(f"  {given[:160]}\n    -> {one_line(output)}")
    for side, heading in (("val", validation), ("test", "test")):
        if f"{side}_rows" in best.metrics:
            note = " (raw: before the fact check)" if isinstance(task, WritingTask) else ""
            print(f"\nScores on {best.metrics[f'{side}_rows']:,.0f} {heading} titles{note}:")
            lines = [
                [trained.system, *(_number(trained.metrics.get(f"{side}_{name}")) for name in task.metrics.headline)]
                for trained in outcome.systems
            ]
            print_table([["system", *task.metrics.headline], *lines])
    print(f"\n{task.model_name}@challenger is version {best.version} ({best.system}).")
    if outcome.losses:
        print(*outcome.losses, sep="\n")
        print(f"To review another version instead: `shelftalk review open {task.name} --model NUMBER`.")


def _print_way_to_champion(outcome: Outcome, best: Trained, workspace: Workspace) -> None:
    from shelftalk.lifecycle.loading.references import open_registry

    registry = open_registry(TASKS[outcome.task], workspace)
    champion = registry and registry.get(registry.aliases().get("champion"))
    if champion and champion.number == best.version:
        print(f"\n{champion.title} is the champion already.")
        return
    # `make run` puts nothing on the PATH.
    program = (
        "shelftalk" if shutil.which("shelftalk") else shlex.quote(str(Path(sys.executable).with_name("shelftalk")))
    )
    trial = "" if champion and champion.review == "full" else " --trial"
    print("\nOnly people's ratings make a challenger the champion.", end=" ")
    print("Alone, you can rate a short trial round, for a provisional one:" if trial else "To collect them:")
    for words in (f"review open {outcome.task}{trial}", "review serve", f"promote {outcome.task}"):
        print(f"  {program} {words}{workspace.flag()}")


def print_report(task: Task, scored: str, report: "Report") -> None:
    found = report.intervals.set_index("metric")

    def cell(name: str) -> str:
        return (
            "{mean:.4f} ({low:.4f} to {high:.4f})".format_map(found.loc[name].to_dict()) if name in found.index else ""
        )

    print(f"{scored} on {report.metrics['rows']:,.0f} titles, with 95% intervals:")
    lines = [[name, cell(name), cell(f"raw_{name}")] for name in found.index if not name.startswith("raw_")]
    has_raw = any(raw for _, _, raw in lines)
    print_table([["", "as served", "raw"], *lines] if has_raw else lines)
    if report.calibration is not None:
        print("\nHow well the confidence predicts facts_kept:")
        names = ("calibration_error", "facts_kept_in_surest_half")
        print_table([[name, f"{report.metrics[name]:.4f}"] for name in names])
    main = task.metrics.main
    print("\nThe largest categories (MLflow has all, and the worst titles):")
    largest = report.categories.head(_CATEGORIES).to_dict("records")
    lines = [[one_line(row["category"])[:60], f"{row['rows']:,}", _number(row[main])] for row in largest]
    print_table([["category", "rows", main], *lines])


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
