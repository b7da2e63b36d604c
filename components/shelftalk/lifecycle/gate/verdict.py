"""What the gate decided, in plain words and as metrics."""

import math
from dataclasses import dataclass, field

from shelftalk.core.task import Task
from shelftalk.lifecycle.gate.findings import Findings, read_findings
from shelftalk.lifecycle.gate.rules import RIVALS, Outcome, Rule, State
from shelftalk.lifecycle.review.corrections import Correction
from shelftalk.lifecycle.review.rounds import progress
from shelftalk.lifecycle.review.tables import Event, Round
from shelftalk.registry.lookup import Version
from shelftalk.text.clean import one_line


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
    repeated: bool = False  # the round was judged earlier, and holds the words and the metrics
    _findings: Findings = field(default_factory=lambda: Findings([], {}))

    @property
    def promoted(self) -> bool:
        return self.outcome in (Outcome.PROMOTED, Outcome.OVERRIDDEN)

    @property
    def provisional(self) -> bool:
        return self.outcome == Outcome.PROMOTED and self.round is not None and self.round.trial

    @property
    def metrics(self) -> dict[str, float]:
        """A trial's have names of their own, so that they are not ranked among those of full rounds."""
        if self.round and self.repeated:
            return self.round.metrics
        found = self._findings.metrics | {name: value for rule in self.rules for name, value in rule.metrics.items()}
        prefix = "trial_" if self.round and self.round.trial else ""
        return {prefix + name: value for name, value in found.items() if not math.isnan(value)}

    def read_ratings(self) -> None:
        """Before the round is extended, which adds titles that have none."""
        if self.round and self.rules[0].state == State.PASS:
            self._findings = read_findings(self.round, self.version, self.rivals)

    def text(self) -> str:
        if self.round and self.repeated:
            return self.round.verdict
        corrections = [self._correction_line(correction) for correction in self.corrections]
        parts = [
            [self._headline()],
            [*self._round_line(), *map(self._rule_line, self.rules)],
            self._findings.lines,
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
        kind = "Trial round" if self.round.trial else "Round"
        return [f"{kind} {self.round.id}: {progress(self.round)}", *map(one_line, self.round.notes)]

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
            if self.aliases.get("champion") == self.version.number and not self.withdrawal:
                steps.append(f"It is still the champion: `shelftalk rollback {task}` restores the one before.")
            steps.append(f"Read what failed, train another challenger, and review it with {reopen}.")
        elif round_ and self.outcome != Outcome.OUTDATED:
            done = progress(round_)
            steps.append(f"Collect the {done.needed - done.ratings:,} missing ratings {rate}")
            if done.not_counted:
                flags = "--trial --replace" if round_.trial else "--replace"
                steps.append(f"If nobody else can rate, `shelftalk review open {task} {flags}` starts anew.")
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
