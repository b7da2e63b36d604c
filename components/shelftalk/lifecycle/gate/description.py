"""A version's history, for its page in MLflow: how it became the champion, was refused, or was replaced.

Only closed rounds are in it, because figures from an open one could sway its raters.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import raiseload

from shelftalk.core.task import Task
from shelftalk.lifecycle.gate.rules import RoundOutcome, RuleState
from shelftalk.lifecycle.review.champion_periods import Action
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.queries import events_of
from shelftalk.lifecycle.review.tables import Event, Round
from shelftalk.registry.annotations import Annotations, telling_of_a_refusal
from shelftalk.registry.client import Registry
from shelftalk.registry.markdown import as_text, link_to_run
from shelftalk.registry.records import RunRecord, find_runs
from shelftalk.registry.tracking import Tracker
from shelftalk.training.description import describe_the_rest

VERDICT_FILE = "verdict.txt"
# The reason of a move that this workspace only noticed. The workspace that made the move has described it.
CHOSEN_ELSEWHERE = "the gate of another workspace chose it"

_HEADING = "**History**, the newest first"
_UNMET_RULE = re.compile(rf"^  (?:{RuleState.FAIL}|{RuleState.THIN})  (.+)", re.MULTILINE)  # in a verdict
_HOW_IT_BECAME_CHAMPION: dict[str, str] = {
    Action.PROMOTED: "Promoted",
    Action.PROVISIONAL: "Promoted provisionally",
    Action.OVERRIDDEN: "Promoted by override",
    Action.BY_HAND: "Made the champion outside the gate",
    Action.ROLLED_BACK: "The champion again after a rollback",
}
# In characters.
_LONGEST_NAME = 50
_LONGEST_RULES = 500


class _Entry(NamedTuple):
    version: int
    at: datetime
    what: str
    by: str
    details: Sequence[str]  # sentences in Markdown

    def line(self) -> str:
        by = f" by {as_text(self.by, _LONGEST_NAME)}" if self.by else ""
        return " ".join([f"- {self.at:%Y-%m-%d %H:%M:%S} UTC: **{self.what}**{by}.", *self.details])


def describe_history(tracker: Tracker, task: Task, reviews: Reviews) -> None:
    """On each version that has one."""
    with telling_of_a_refusal():
        describe_the_rest(tracker, task)
        lines: dict[int, list[str]] = defaultdict(list)
        for entry in _History(tracker, task, reviews).entries():
            lines[entry.version].append(entry.line())
        annotations = Annotations(tracker, task)
        for version in Registry(tracker, task).versions():
            if version.number in lines:
                annotations.edit_section(version.number, "history", partial(_merged, lines[version.number]))


def _merged(new: Sequence[str], old: Sequence[str]) -> list[str]:
    """The old entries stay, because workspaces that share an MLflow server may each have their own history."""
    renewed = set(map(_time_and_action, new))
    kept = [line for line in old if line.startswith("- ") and _time_and_action(line) not in renewed]
    newest_first = sorted([*new, *kept], key=lambda line: line.partition(" UTC")[0], reverse=True)
    return [_HEADING, "", *newest_first]


def _time_and_action(line: str) -> str:
    """What tells one entry from another. The rest can change: a link is added once the verdict has been logged."""
    return line.rpartition("**")[0]


class _History:
    def __init__(self, tracker: Tracker, task: Task, reviews: Reviews) -> None:
        self._experiment_id = tracker.experiment_id
        closed = select(Round).where(Round.task == task.name, Round.closed_at.is_not(None))
        with reviews.reading() as session:
            self._events = events_of(session, task)
            self._rounds = {round_.id: round_ for round_ in session.scalars(closed.options(raiseload(Round.drawn)))}
        self._promote_runs = find_runs(tracker, f"tags.task = '{task.name}'")
        # The runs of the first release have no such tag, and no outcome in their name.
        self._promote_runs += find_runs(tracker, f"attributes.run_name = 'promote {task.name}'")

    def entries(self) -> list[_Entry]:
        """The newest first."""
        entries = [entry for event in self._events for entry in self._of_event(event)]
        for round_ in self._rounds.values():
            if round_.outcome == RoundOutcome.REFUSED:
                entries.append(self._of_refusal(round_))
        return sorted(entries, key=lambda entry: entry.at, reverse=True)

    def _of_event(self, event: Event) -> Iterator[_Entry]:
        if event.reason == CHOSEN_ELSEWHERE:
            return
        by = "" if event.action == Action.BY_HAND else event.by
        reason = [f"Reason: {as_text(event.reason).rstrip('.')}."] if event.reason else []
        if event.version:
            details = [*reason, *self._evidence(event)]
            yield _Entry(event.version, event.at, _HOW_IT_BECAME_CHAMPION[event.action], by, details)
        if event.previous and event.previous != event.version:
            successor = f"Version {event.version} became the champion." if event.version else "No champion was left."
            if event.action == Action.ROLLED_BACK:
                yield _Entry(event.previous, event.at, "Rolled back", by, [*reason, successor])
            else:
                yield _Entry(event.previous, event.at, "Replaced", "", [successor])

    def _evidence(self, event: Event) -> list[str]:
        """The round and the verdict behind a promotion."""
        if event.version is None or event.action in (Action.ROLLED_BACK, Action.BY_HAND):
            return []
        run = self._verdict_run(event.version, event.at)
        round_ = self._rounds.get(event.round_id) if event.round_id else None
        return [_figures(round_, run) if round_ else "It had no round.", *self._link(run)]

    def _of_refusal(self, round_: Round) -> _Entry:
        assert round_.closed_at
        version = round_.versions["challenger"]
        run = self._verdict_run(version, round_.closed_at)
        details = [_figures(round_, run)]
        if unmet := _UNMET_RULE.findall(round_.verdict):
            details.append(f"It did not pass: {as_text('; '.join(unmet), _LONGEST_RULES)}.")
        if run and "by" in run.tags:
            details.append(f"{as_text(run.tags['by'], _LONGEST_NAME)} ran the gate.")
        return _Entry(version, round_.closed_at, "Refused", "", [*details, *self._link(run)])

    def _verdict_run(self, version: int, at: datetime) -> RunRecord | None:
        """The `promote` run that made the decision. If it was killed before it logged that, one that repeated it."""
        runs = [run for run in self._promote_runs if run.tags.get("version") == str(version)]
        deciding = [run for run in runs if run.started <= at <= (run.ended or at)]
        repeating = [run for run in reversed(runs) if run.started > at and "repeated" in run.tags]
        return next(iter(deciding + repeating), None)

    def _link(self, run: RunRecord | None) -> list[str]:
        return [link_to_run("Read the verdict", self._experiment_id, run.id, VERDICT_FILE)] if run else []


def _figures(round_: Round, run: RunRecord | None) -> str:
    name = f"Trial round {round_.id}" if round_.trial else f"Round {round_.id}"
    prefix = "trial_" if round_.trial else ""
    metrics = round_.metrics or (run.metrics if run else {})  # the first release kept them only in the run
    if f"{prefix}human_mean" not in metrics:
        return f"{name} gave no mean score."
    mean = metrics[f"{prefix}human_mean"]
    return f"{name} gave a mean score of {mean:.2f} on {metrics[f'{prefix}human_products']:,.0f} products."
