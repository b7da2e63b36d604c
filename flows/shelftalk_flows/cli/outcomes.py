"""What a training prints at its end: examples, scores, and the next step."""

import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from shelftalk.core.task import Task, WritingTask
from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import UI_VARIABLES, Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk.text.clean import one_line
from shelftalk.training.outcome import Outcome, Trained
from shelftalk_flows.cli.printing import format_score, print_table

_CHARACTERS_SHOWN = 160  # of an example's input


def print_outcomes(outcomes: Sequence[Outcome], workspace: Workspace) -> None:
    finished = [(outcome, outcome.challenger) for outcome in outcomes if outcome.challenger]
    if not finished:
        return
    for outcome, best in finished:
        _print_outcome(outcome, best, workspace)
    tracker = Tracker(workspace)
    print("\nCompare the runs in MLflow:")
    if not workspace.team.mlflow:
        variables = [f"{name}={value}" for name, value in UI_VARIABLES.items()]
        print(f"  {shlex.join([*variables, *tracker.ui_command()])}")
    print(f"  {tracker.page()}")
    first, best = finished[0]
    _print_way_to_champion(TASKS[first.task], best, tracker)


def _print_outcome(outcome: Outcome, best: Trained, workspace: Workspace) -> None:
    task = TASKS[outcome.task]
    if best.examples:
        held_out = "Held-out bundled" if outcome.validated_on_bundled else "Held-out"
        print(f"\n{held_out} titles for {task.name}, before and after {best.system}:")
    for example in best.examples:
        _print_example(task, example)
    validation = "bundled validation" if outcome.validated_on_bundled else "validation"
    note = " (raw: before the fact check)" if isinstance(task, WritingTask) else ""
    for side, heading in (("val", validation), ("test", "test")):
        if f"{side}_rows" in best.metrics:
            print(f"\nScores on {best.metrics[f'{side}_rows']:,.0f} {heading} titles{note}:")
            _print_scores(outcome.systems, side, task.metrics.headline)
        if side in best.model_labelled:
            print(f"{best.model_labelled[side]}.")
    print(f"\n{workspace.team.prefixed(task.model_name)}@challenger is version {best.version} ({best.system}).")
    if outcome.losses:
        print(*outcome.losses, sep="\n")
        print(f"To review another version instead: `shelftalk review open {task.name} --model NUMBER`.")


def _print_example(task: Task, example: Mapping[str, Any]) -> None:
    given = " | ".join(one_line(example[column]) for column in task.item_kind.shown if example[column])
    judgements = {0: f"bad {example.get('issues', '')}", 1: "good"}
    output = judgements.get(example["output"], example["output"])
    print(f"  {given[:_CHARACTERS_SHOWN]}\n    -> {one_line(output)}")


def _print_scores(systems: Sequence[Trained], side: str, metrics: Sequence[str]) -> None:
    lines = [["system", *metrics]]
    for trained in systems:
        scores = [format_score(trained.metrics.get(f"{side}_{name}")) for name in metrics]
        lines.append([trained.system, *scores])
    print_table(lines)


def _print_way_to_champion(task: Task, best: Trained, tracker: Tracker) -> None:
    champion = Registry(tracker, task).read().champion
    if champion and champion.number == best.version:
        print(f"\n{champion.title} is the champion already.")
        return
    trial = "" if champion and champion.review == "full" else " --trial"
    print("\nOnly people's ratings make a challenger the champion.", end=" ")
    print("Alone, you can rate a short trial round, for a provisional one:" if trial else "To collect them:")
    for words in (f"review open {task.name}{trial}", "review serve", f"promote {task.name}"):
        print(f"  {_program()} {words}{tracker.workspace.flag()}")


def _program() -> str:
    """`make run` puts nothing on the PATH."""
    if shutil.which("shelftalk"):
        return "shelftalk"
    return shlex.quote(str(Path(sys.executable).with_name("shelftalk")))
