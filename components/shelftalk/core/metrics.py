"""What a task says about its metrics."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

Scores = dict[str, list[float]]  # each metric's value for each item; NaN where it does not apply
SPEED = "titles_per_second"


@dataclass(frozen=True, kw_only=True)
class Metrics:
    main: str  # ranks systems in reports, and a search's trials
    chosen_by: tuple[str, ...]  # their mean on validation picks the challenger
    per_item: str  # ranks single items, and compares two versions
    headline: tuple[str, ...]  # printed after a training
    plotted: tuple[str, ...]  # in the leaderboard
    published: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # a paper's figures, by system
    calibrated_to: str | None = None  # the score that `confidence` is the chance of
    # From the means of the scores to the metrics, where those are no means themselves.
    summarize: Callable[[Mapping[str, float]], dict[str, float]] = dict


def by_system(names: Sequence[str], figures: Mapping[str, Sequence[float]]) -> dict[str, dict[str, float]]:
    """From a paper's table, whose columns are `names`. A row may lack its last figures."""
    return {system: dict(zip(names, row, strict=False)) for system, row in figures.items()}
