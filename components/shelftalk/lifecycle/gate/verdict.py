"""What the gate decided, in plain words and as metrics."""

import math
from dataclasses import dataclass, field

from shelftalk.core.task import Task
from shelftalk.lifecycle.gate.findings import Findings, read_findings
from shelftalk.lifecycle.gate.rules import RIVAL_RULES, RoundOutcome, Rule, RuleState
from shelftalk.lifecycle.review.corrections import Correction
from shelftalk.lifecycle.review.rounds import progress
from shelftalk.lifecycle.review.tables import Event, Round
from shelftalk.registry.version import Version
from shelftalk.text.clean import one_line


@dataclass
class Verdict:
    task: Task
    model_name: str  # in the registry
    version: Version
    aliases: dict[str, int]  # before the decision
    round: Round | None
    outcome: RoundOutcome = RoundOutcome.WAITING
    rules: list[Rule] = field(default_factory=list)
    rivals: dict[str, Version] = field(default_factory=dict)
    override: str = ""  # who overrode the gate, and why
    withdrawal: Event | None = None  # of a provisional champion that failed its full round
    corrections: list[Correction] = field(default_factory=list)
    repeated: bool = False  # the round was judged earlier, and holds the words and the metrics
    _findings: Findings = field(default_factory=lambda: Findings([], {}))

    @property
    def promoted(self) -> bool:
        return self.outcome in (RoundOutcome.PROMOTED, RoundOutcome.OVERRIDDEN)

    @property
    def provisional(self) -> bool:
        return self.outcome == RoundOutcome.PROMOTED and self.round is not None and self.round.trial

    @property
    def was_champion(self) -> bool:
        """Whether the version was the champion before this decision."""
        return self.aliases.get("champion") == self.version.number

    @property
    def metrics(self) -> dict[str, float]:
        """A trial's metrics start with "trial_", so that they are not ranked among those of full rounds."""
        if self.round and self.repeated:
            return self.round.metrics
        found = dict(self._findings.metrics)
        for rule in self.rules:
            found.update(rule.metrics)
        prefix = "trial_" if self.round and self.round.trial else ""
        return {prefix + name: value for name, value in found.items() if not math.isnan(value)}

    def read_ratings(self) -> None:
        """Call it before the round is extended, because that adds titles with no ratings."""
        is_complete = self.rules[0].state == RuleState.PASS
        if self.round and is_complete:
            self._findings = read_findings(self.round, self.version, self.rivals)

    def text(self) -> str:
        if self.round and self.repeated:
            return self.round.verdict
        corrections = [self._correction_line(correction) for correction in self.corrections]
        parts = [
            [self._headline()],
            [*self._round_line(), *map(self._rule_line, self.rules)],
            self._about_labels(),
            self._findings.lines,
            ["Corrections:", *corrections] if corrections else [],
            [f"Next: {' '.join(self._next_steps())}"],
        ]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _headline(self) -> str:
        name = self.version.name
        model = self.model_name
        match self.outcome:
            case RoundOutcome.PROMOTED:
                kind = "provisional champion" if self.provisional else "champion"
                return f"Promoted: {name} is the {kind} of {model}."
            case RoundOutcome.OVERRIDDEN:
                return f"Overridden: {name} is the champion of {model}, by the word of {self.override}"
            case RoundOutcome.REFUSED:
                if any(rule.state == RuleState.FAIL for rule in self.rules):
                    return f"Not promoted: {name} failed the gate."
                return f"Not promoted: the evidence on {name} is too thin, and the round cannot be extended further."
            case RoundOutcome.EXTENDED:
                return f"Not promoted yet: the evidence on {name} is too thin, so the round is extended."
            case RoundOutcome.OUTDATED:
                return f"Not promoted: the round of {name} is out of date, and is now closed."
            case RoundOutcome.WAITING:
                return f"Not promoted: {name} has no complete round to be judged by."

    def _round_line(self) -> list[str]:
        if self.round is None:
            return []
        kind = "Trial round" if self.round.trial else "Round"
        return [f"{kind} {self.round.id}: {progress(self.round)}", *map(one_line, self.round.notes)]

    def _about_labels(self) -> list[str]:
        words = one_line(self.version.model_labelled)
        return [f"For {self.version.name}, {words}. No label counts as a rating."] if words else []

    def _rule_line(self, rule: Rule) -> str:
        rival = next((version for role, version in self.rivals.items() if RIVAL_RULES[role] == rule.name), None)
        name = f"{rule.name}, {rival.title}" if rival else rule.name
        needs = f" (needs {rule.limit})" if rule.limit else ""
        return f"  {rule.state}  {name}: {rule.figure}{needs}"

    @staticmethod
    def _correction_line(correction: Correction) -> str:
        state = f"not pinned, as {correction.why_not}" if correction.why_not else "pinned"
        return f"  {one_line(correction.key)}, {state}: {' / '.join(correction.titles)}"

    def _next_steps(self) -> list[str]:
        steps = []
        if self.withdrawal:
            restored = f"version {self.withdrawal.version}" if self.withdrawal.version else "none"
            steps.append(f"It is no longer the provisional champion: {restored} is champion.")

        if self.promoted:
            steps += self._steps_after_promotion()
        elif self.outcome == RoundOutcome.REFUSED:
            steps += self._steps_after_refusal()
        elif self.round and self.outcome != RoundOutcome.OUTDATED:
            steps += self._steps_to_complete(self.round)
        elif self.was_champion and self.version.review == "full":
            steps.append("Nothing: it is the champion already.")
        else:
            steps.append(f"Open a round with `shelftalk review open {self.task.name}`.")

        challenger = self.aliases.get("challenger")
        if self.round and challenger not in (self.round.aliases.get("challenger"), self.version.number):
            steps.append(f"Version {challenger} has become the challenger meanwhile, and needs a round of its own.")
        return steps

    def _steps_after_promotion(self) -> list[str]:
        task = self.task.name
        steps = ["Commands now use it by default."]
        if self.aliases.get("champion") is not None and not self.was_champion:
            steps.append(f"`shelftalk rollback {task}` undoes this.")
        if self.outcome == RoundOutcome.OVERRIDDEN or self.provisional:
            steps.append(f"Confirm it with a full round: `shelftalk review open {task} --model champion`.")
        return steps

    def _steps_after_refusal(self) -> list[str]:
        task = self.task.name
        steps = []
        if self.was_champion and not self.withdrawal:
            steps.append(f"It is still the champion: `shelftalk rollback {task}` restores the one before.")
        steps.append(f"Read what failed, train another challenger, and review it with `shelftalk review open {task}`.")
        return steps

    def _steps_to_complete(self, round_: Round) -> list[str]:
        task = self.task.name
        done = progress(round_)
        steps = [
            f"Collect the {done.needed - done.ratings:,} missing ratings with `shelftalk review serve` or a sheet, "
            f"then run `shelftalk promote {task}` again."
        ]
        if done.not_counted:
            flags = "--trial --replace" if round_.trial else "--replace"
            steps.append(f"If nobody else can rate, `shelftalk review open {task} {flags}` starts anew.")
        return steps
