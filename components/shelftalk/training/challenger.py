"""The stage that makes the best of the systems that were trained together the challenger."""

import math
from collections.abc import Mapping
from statistics import fmean

from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.registry.annotations import telling_of_a_refusal
from shelftalk.registry.tracking import Run
from shelftalk.training.context import RunContext
from shelftalk.training.description import describe_the_rest, describe_version
from shelftalk.training.evaluation.leaderboard import leaderboard, plot
from shelftalk.training.outcome import Outcome, Trained
from shelftalk.training.plan import TrainingPlan
from shelftalk.training.rivals import compare_with_rivals


def choose_challenger(context: RunContext, plan: TrainingPlan, systems: list[Trained]) -> Outcome:
    task = plan.task
    winner = best_system(task, {trained.system: trained.metrics for trained in systems})
    best = next(trained for trained in systems if trained.system == winner)

    registry = context.registry(task)
    earlier = registry.aliases()
    registry.set_challenger(best.version)
    _describe(context, task, systems)
    version = registry.get(best.version)
    sentences = compare_with_rivals(context, task, version, earlier) if version else []
    for sentence in sentences:
        tell(sentence)

    outcome = Outcome(task.name, systems, best, validated_on_bundled=bool(plan.bundled.val), losses=sentences)
    _log(context.run, task, outcome, best)
    return outcome


def best_system(task: Task, metrics: Mapping[str, Mapping[str, float]]) -> str:
    """The name of the best on validation. `metrics` are each system's, named as they are logged: val_rougeL."""

    def rank(system: str) -> tuple[float, float]:
        score = fmean(_on_validation(metrics[system], name) for name in task.metrics.chosen_by)
        # A model that always falls back ties with the baseline, and must not win.
        return score, -_on_validation(metrics[system], "fallback")

    return max(metrics, key=rank)


def _on_validation(metrics: Mapping[str, float], name: str) -> float:
    """0 if it was not measured. NaN would make the winner depend on the order of the systems."""
    value = metrics.get(f"val_{name}", 0.0)
    return 0.0 if math.isnan(value) else value


def _describe(context: RunContext, task: Task, systems: list[Trained]) -> None:
    with telling_of_a_refusal():
        for trained in systems:
            if version := context.registry(task).get(trained.version):
                describe_version(context.tracker, task, version, trained.run_id)
        describe_the_rest(context.tracker, task)


def _log(run: Run, task: Task, outcome: Outcome, best: Trained) -> None:
    run.tag(f"{task.name}_challenger", f"{best.system}:{best.version}")
    # Under the task's name, because one run may train several tasks.
    headline = [f"{side}_{name}" for side in ("val", "test") for name in task.metrics.headline]
    run.log_metrics({f"{task.name}_{name}": best.metrics[name] for name in headline if name in best.metrics})
    if outcome.losses:
        run.tag(f"{task.name}_warning", " ".join(outcome.losses))
    # A reused system has no child in this run, so the parent says where each one is.
    for trained in outcome.systems:
        run.tag(trained.system, trained.run_id)
    metrics = {trained.system: trained.metrics for trained in outcome.systems}
    for side in ("val", "test"):
        if f"{side}_rows" in best.metrics:
            table = leaderboard(task, metrics, side)
            run.log_table(f"{task.name}_{side}_leaderboard", table)
            run.log_figure(
                f"{task.name}_{side}_leaderboard", plot(task, table, side, best.model_labelled.get(side, ""))
            )
    for side, words in best.model_labelled.items():
        run.tag(f"{task.name}_{side}_model_labelled", words)
