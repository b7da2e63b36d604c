"""What a training gives: its versions, its challenger, and what failed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Trained:
    system: str
    version: int
    run_id: str
    metrics: dict[str, float]  # names start with the side: val_rougeL
    examples: list[dict[str, Any]]
    model_labelled: dict[str, str] = field(default_factory=dict)  # by side: how many references a model wrote, in words


@dataclass(frozen=True)
class Outcome:
    task: str
    systems: list[Trained]
    challenger: Trained | None
    failures: dict[str, Exception] = field(default_factory=dict)  # by what failed
    validated_on_bundled: bool = False
    losses: list[str] = field(default_factory=list)  # sentences on the versions that beat the challenger


class PartlyFailedError(Exception):
    """Ends a flow as failed, with the results that it got all the same."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.outcomes = outcomes
        self.failures = {name: error for outcome in outcomes for name, error in outcome.failures.items()}
        super().__init__("\n  ".join(f"{name} failed: {error}" for name, error in self.failures.items()))
