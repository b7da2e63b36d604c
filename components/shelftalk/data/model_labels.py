"""How many labels a model wrote, in the one sentence that every report uses."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shelftalk.data.label_source import MODEL_LABELLED, marked_model, source_of
from shelftalk.text.clean import one_line

_MODELS_NAMED = 3
_LONGEST_NAME = 60  # characters


@dataclass
class ModelLabels:
    labels: int = 0  # whoever wrote them
    by_model: Counter[str] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.by_model.total()

    def add(self, row: Mapping[str, Any], *labels: str) -> None:
        """A row with several labels counts once."""
        self.labels += any(row[label] for label in labels)
        for label in labels:
            if (model := marked_model(source_of(row, label))) is not None:
                self.by_model[one_line(model[:_LONGEST_NAME]) or "unnamed"] += 1
                break

    def in_words(self, noun: str) -> str:
        """Such as "30 of the 40 references are model-labelled (qwen3)". Empty if none is."""
        if not self.count:
            return ""
        verb = "is" if self.count == 1 else "are"
        return f"{self.count:,} of the {self.labels:,} {noun} {verb} {MODEL_LABELLED} ({self._models()})"

    def _models(self) -> str:
        if len(self.by_model) == 1:
            return next(iter(self.by_model))
        most_first = sorted(self.by_model, key=lambda model: (-self.by_model[model], model))
        named = [f"{model}: {self.by_model[model]:,}" for model in most_first[:_MODELS_NAMED]]
        if len(most_first) > _MODELS_NAMED:
            named.append("and others")
        return "; ".join(named)


def count_model_labels(items: Iterable[Mapping[str, Any]], label: str) -> ModelLabels:
    found = ModelLabels()
    for item in items:
        found.add(item, label)
    return found
