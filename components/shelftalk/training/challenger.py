"""The stage that makes the best of the systems that were trained together the challenger."""

import math
from collections.abc import Mapping
from statistics import fmean

from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.registry.tracking import Run
from shelftalk.training.comparison import losses
from shelftalk.training.context import RunContext
from shelftalk.training.evaluation.leaderboard import leaderboard, plot
from shelftalk.training.outcome import Outcome, Trained
from shelftalk.training.plan import TrainingPlan


def choose_challenger(context: RunContext, plan: TrainingPlan, systems: list[Trained]) -> Outcome:
    task = plan.task
    winner = best_system(task, {trained.system: trained.metrics for trained in systems})
    best = next(trained for trained in systems if trained.system == winner)

    registry = context.registry(task)
    earlier = registry.aliases()
    registry.set_challenger(best.version)
    version = registry.get(best.version)
    sentences = losses(task, registry, version, earlier) if version else []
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


def _log(run: Run, task: Task, outcome: Outcome, best: Trained) -> None:
    run.tag(f"{task.name}_challenger", f"{best.system}:{best.version}")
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
            run.log_figure(f"{task.name}_{side}_leaderboard", plot(task, table, side))
