"""Each task's champion and challenger, with their scores."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shelftalk.core.task import Task
from shelftalk.lifecycle.loading.approval import Approval, find_approval
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.registry.version import Version
from shelftalk.training.sides import BUNDLED

if TYPE_CHECKING:
    from shelftalk.registry.records import RunRecord

_ALSO_SHOWN = ("exact", "f1", "fallback")  # of a task's headline, beside the scores that choose its challenger
_BUNDLED = "They are bundled, model-labelled products"


@dataclass(frozen=True)
class Scores:
    """On validation rows. A run has people's scores too, but those may be of a round that is still open."""

    by_name: dict[str, float]
    rows: int
    data: str  # the digest of the rows
    model_labelled: str  # a sentence, if a model wrote some of the rows' labels


@dataclass(frozen=True)
class ScoredVersion:
    version: Version
    scores: Scores | None  # none if there were no labelled rows, or its run is gone


@dataclass(frozen=True)
class TaskModels:
    numbers: frozenset[int] = frozenset()  # of all its versions
    champion: ScoredVersion | None = None
    challenger: ScoredVersion | None = None  # none if it is the champion itself
    approval: Approval = field(default_factory=Approval)  # the champion's
    load_error: str = ""  # why the champion cannot be loaded

    @property
    def by_role(self) -> dict[str, ScoredVersion]:
        roles = {"champion": self.champion, "challenger": self.challenger}
        return {role: scored for role, scored in roles.items() if scored}

    @property
    def scores_compare(self) -> bool:
        """False if the two were scored on different rows."""
        return len({each.scores.data for each in self.by_role.values() if each.scores}) < 2


def scores_in(run: "RunRecord | None", task: Task) -> Scores | None:
    if run is None or "val_rows" not in run.metrics:
        return None
    names = [name for name in task.metrics.headline if name in (*task.metrics.chosen_by, *_ALSO_SHOWN)]
    is_bundled = run.tags.get("validated_on") == BUNDLED
    return Scores(
        by_name={name: run.metrics[f"val_{name}"] for name in names if f"val_{name}" in run.metrics},
        rows=int(run.metrics["val_rows"]),
        data=run.params.get("val_digest", ""),
        model_labelled=_BUNDLED if is_bundled else run.tags.get("val_model_labelled", ""),
    )


class ChampionCheck:
    """Finds a champion's marks. That runs the model, so the answer is kept for as long as it stays the champion."""

    def __init__(self, index: TaskIndex) -> None:
        self._index = index
        self._checked: object = None
        self._approval = Approval()

    def approval_of(self, champion: Version) -> Approval:
        as_promoted = (champion, self._index.promotion_of(champion.number))
        if as_promoted != self._checked:
            self._approval = find_approval(champion.load(self._index.workspace), champion, self._index)
            self._checked = as_promoted
        return self._approval
