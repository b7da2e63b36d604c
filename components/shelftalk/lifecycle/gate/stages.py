"""The two stages of a promotion: measuring the guards, and the decision."""

from dataclasses import dataclass

from shelftalk.common.progress import tell
from shelftalk.core.limits import Limits
from shelftalk.core.task import Task
from shelftalk.lifecycle.gate.guards import Guards, measure_guards
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.promotion import PromotionRequest, decide
from shelftalk.lifecycle.gate.verdict import Verdict
from shelftalk.registry.tracking import Run
from shelftalk.training.context import RunContext


@dataclass(frozen=True)
class Decision:
    promoted: bool
    verdict: str


def check_guards(context: RunContext, task: Task, limits: Limits) -> Guards | None:
    return measure_guards(Champions(task, context.workspace), limits)


def judge_round(
    context: RunContext, task: Task, limits: Limits, guards: Guards | None, request: PromotionRequest
) -> Decision:
    verdict = decide(Champions(task, context.workspace), limits, guards, request)
    round_id = verdict.round.id if verdict.round else 0
    context.run.log_text("verdict.txt", verdict.text())
    context.run.tag("by", request.by)
    if verdict.repeated:
        tell(f"Round {round_id} has been judged already, so this is its verdict again")
        context.run.tag("repeated", "true")
    _log_verdict(context.run, verdict, round_id)
    if verdict.metrics:
        # On the version's own run too, where reviewers sort by them beside the automatic scores.
        _log_verdict(context.tracker.run(verdict.version.run_id), verdict, round_id)
    return Decision(verdict.promoted, verdict.text())


def _log_verdict(run: Run, verdict: Verdict, round_id: int) -> None:
    run.tag("version", verdict.version.number)
    run.tag("verdict", "provisional" if verdict.provisional else verdict.outcome.value)
    run.log_metrics(verdict.metrics, round_id)
