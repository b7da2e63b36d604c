"""`policy`: a title is good if it breaks none of a marketplace's rules. It needs no training."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from shelftalk.core.results import Judgement
from shelftalk.core.system import Untrained
from shelftalk.data.rows import Row
from shelftalk.tasks.quality.checks.rules import findings
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.policy import Policy, default_policy

_FILE = "policy.json"


class Audit(Untrained[Judgement]):
    def __init__(self, lexicon: Lexicon, policy: Policy | None = None) -> None:
        super().__init__(lexicon)
        self.policy = policy or lexicon.policy or default_policy()

    def findings(self, item: Row) -> tuple[str, ...]:
        return findings(item, self.policy, self.lexicon)

    def predict(self, rows: Sequence[Row]) -> list[Judgement]:
        return [self._judge(row) for row in rows]

    def _judge(self, item: Row) -> Judgement:
        if broken := self.findings(item):
            return Judgement(good=False, confidence=0.0, issues=broken)
        return Judgement(good=True, confidence=1.0)

    def save(self, folder: Path) -> None:
        """The default policy too, as a later release may have another."""
        (folder / _FILE).write_text(self.policy.model_dump_json(), encoding="utf-8")

    @classmethod
    def is_in(cls, folder: Path) -> bool:
        return (folder / _FILE).exists()

    @classmethod
    def load(cls, folder: Path, settings: Any, lexicon: Lexicon) -> Self:
        return cls(lexicon, Policy.model_validate_json((folder / _FILE).read_bytes()))
