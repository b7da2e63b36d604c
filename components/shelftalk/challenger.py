"""Which of the systems that were trained together becomes the challenger."""

import math
from collections.abc import Mapping
from statistics import fmean

from shelftalk.system import Task


def choose_challenger(task: Task, metrics: Mapping[str, Mapping[str, float]]) -> str:
    """The name of the best system on validation. `metrics` are each system's, named as they are logged: val_rougeL."""

    def rank(system: str) -> tuple[float, float]:
        score = fmean(_on_validation(metrics[system], name) for name in task.chosen_by or (task.main_metric,))
        # A model that always falls back ties with the baseline, and must not win.
        return score, -_on_validation(metrics[system], "fallback")

    return max(metrics, key=rank)


def _on_validation(metrics: Mapping[str, float], name: str) -> float:
    """0 if it was not measured. NaN would make the winner depend on the order of the systems."""
    value = metrics.get(f"val_{name}", 0.0)
    return 0.0 if math.isnan(value) else value
