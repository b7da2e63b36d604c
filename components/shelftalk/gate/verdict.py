"""What the gate decided, in plain words and as metrics."""

import math
from dataclasses import dataclass, field
from statistics import fmean

from shelftalk.gate.rules import RIVALS, Outcome, Rule, State
from shelftalk.registry.lookup import Version
from shelftalk.review.corrections import Correction
from shelftalk.review.rounds import progress
from shelftalk.review.scores import agreement, item_of, product_scores
from shelftalk.review.tables import Event, Round
from shelftalk.system import Task
from shelftalk.text.clean import one_line

_WORST = 5


@dataclass
class Verdict:
    task: Task
    version: Version
    aliases: dict[str, int]  # before the decision
    round: Round | None
    outcome: Outcome = Outcome.WAITING
    rules: list[Rule] = field(default_factory=list)
    rivals: dict[str, Version] = field(default_factory=dict)
    override: str = ""
    withdrawal: Event | None = None
    corrections: list[Correction] = field(default_factory=list)
    _about_ratings: list[str] = field(default_factory=list)
    _human: dict[str, float] = field(default_factory=dict)

    @property
    def promoted(self) -> bool:
        return self.outcome in (Outcome.PROMOTED, Outcome.OVERRIDDEN)

    @property
    def provisional(self) -> bool:
        return self.outcome == Outcome.PROMOTED and self.round is not None and self.round.trial

    @property
    def metrics(self) -> dict[str, float]:
        """A trial's have names of their own, so that they are not ranked among those of full rounds."""
        found = self._human | {name: value for rule in self.rules for name, value in rule.metrics.items()}
        prefix = "trial_" if self.round and self.round.trial else ""
        return {prefix + name: value for name, value in found.items() if not math.isnan(value)}

    def read_ratings(self) -> None:
        """Before the round is extended, which adds titles that have none."""
        round_ = self.round
        if round_ is None or self.rules[0].state != State.PASS:
            return
        scores = {role: product_scores(round_, role) for role in round_.versions}
        alpha = agreement([[rating.score for rating in item.ratings] for item in round_.items])
        means = {f"human_{role}_mean": fmean(scores[role]) for role in self.rivals}
        self._human = {"human_agreement": alpha, "human_products": len(round_.products), **means}
        found = "cannot be measured, with one rater or one score throughout"
        if not math.isnan(alpha):
            found = f"{alpha:.2f} (Krippendorff's alpha: 1 is full agreement, 0 is chance)"
        lines = [f"Mean score of {rival.title}: {fmean(scores[role]):.3f}" for role, rival in self.rivals.items()]
        lines += [
            f"Raters' agreement, which is not gated: {found}",
            "",
            f"The worst-rated titles of {self.version.name}:",
        ]
        ranked = sorted(zip(scores["challenger"], round_.products, strict=True), key=lambda pair: pair[0])
        for score, product in ranked[:_WORST]:
            lines.append(f"  {score:.2f}  {one_line(item_of(round_, product, 'challenger').title) or '(no title)'}")
            lines.append(f"        for {one_line(' | '.join(product.source))[:200]}")
        self._about_ratings = lines

    def text(self) -> str:
        corrections = [self._correction_line(correction) for correction in self.corrections]
        parts = [
            [self._headline()],
            [*self._round_line(), *map(self._rule_line, self.rules)],
            self._about_ratings,
            ["Corrections:", *corrections] if corrections else [],
            [f"Next: {' '.join(self._next_steps())}"],
        ]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _headline(self) -> str:
        name, model = self.version.name, self.task.model_name
        kind = "provisional champion" if self.provisional else "champion"
        failed = any(rule.state == State.FAIL for rule in self.rules)
        return {
            Outcome.PROMOTED: f"Promoted: {name} is the {kind} of {model}.",
            Outcome.OVERRIDDEN: f"Overridden: {name} is the champion of {model}, by the word of {self.override}",
            Outcome.REFUSED: f"Not promoted: {name} failed the gate."
            if failed
            else f"Not promoted: the evidence on {name} is too thin, and the round cannot be extended further.",
            Outcome.EXTENDED: f"Not promoted yet: the evidence on {name} is too thin, so the round is extended.",
            Outcome.OUTDATED: f"Not promoted: the round of {name} is out of date, and is now closed.",
            Outcome.WAITING: f"Not promoted: {name} has no complete round to be judged by.",
        }[self.outcome]

    def _round_line(self) -> list[str]:
        if self.round is None:
            return []
        return [f"{'Trial round' if self.round.trial else 'Round'} {self.round.id}: {progress(self.round)}"]

    def _rule_line(self, rule: Rule) -> str:
        rival = next((version for role, version in self.rivals.items() if RIVALS[role] == rule.name), None)
        name = f"{rule.name}, {rival.title}" if rival else rule.name
        return f"  {rule.state}  {name}: {rule.figure}" + (f" (needs {rule.limit})" if rule.limit else "")

    @staticmethod
    def _correction_line(correction: Correction) -> str:
        state = f"not pinned, as {correction.why_not}" if correction.why_not else "pinned"
        return f"  {one_line(correction.key)}, {state}: {' / '.join(correction.titles)}"

    def _next_steps(self) -> list[str]:
        task, round_ = self.task.name, self.round
        reopen = f"`shelftalk review open {task}`"
        rate = f"with `shelftalk review serve` or a sheet, then run `shelftalk promote {task}` again."
        steps = []
        if self.withdrawal:
            back = self.withdrawal.version
            steps.append(
                f"It is no longer the provisional champion: {f'version {back}' if back else 'none'} is champion."
            )
        if self.promoted:
            steps.append("Commands now use it by default.")
            if self.aliases.get("champion") not in (None, self.version.number):
                steps.append(f"`shelftalk rollback {task}` undoes this.")
            if self.outcome == Outcome.OVERRIDDEN or self.provisional:
                steps.append(f"Confirm it with a full round: `shelftalk review open {task} --model champion`.")
        elif self.outcome == Outcome.REFUSED:
            steps.append(f"Read what failed, train another challenger, and review it with {reopen}.")
        elif round_ and self.outcome != Outcome.OUTDATED:
            done = progress(round_)
            steps.append(f"Collect the {done.needed - done.ratings:,} missing ratings {rate}")
        elif self.aliases.get("champion") == self.version.number and self.version.review == "full":
            steps.append("Nothing: it is the champion already.")
        else:
            steps.append(f"Open a round with {reopen}.")
        if round_ and (newer := self.aliases.get("challenger")) not in (
            round_.aliases.get("challenger"),
            self.version.number,
        ):
            steps.append(f"Version {newer} has become the challenger meanwhile, and needs a round of its own.")
        return steps
