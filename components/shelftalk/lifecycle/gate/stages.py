"""The two stages of a promotion: measuring the guards, and the decision."""

from dataclasses import dataclass

from shelftalk.common.progress import tell
from shelftalk.core.limits import Limits
from shelftalk.core.task import Task
from shelftalk.lifecycle.gate.description import VERDICT_FILE, describe_history
from shelftalk.lifecycle.gate.guards import Guards, measure_guards
from shelftalk.lifecycle.gate.history import Champions
from shelftalk.lifecycle.gate.promotion import PromotionRequest, decide
from shelftalk.lifecycle.gate.verdict import Verdict
from shelftalk.registry.markdown import as_text, link_to_run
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
    champions = Champions(task, context.workspace)
    verdict = decide(champions, limits, guards, request)
    round_id = verdict.round.id if verdict.round else 0
    context.run.log_text(VERDICT_FILE, verdict.text())
    context.run.tag("task", task.name)
    context.run.tag("by", request.by)
    if verdict.repeated:
        tell(f"Round {round_id} has been judged already, so this is its verdict again")
        context.run.tag("repeated", "true")
    _log_verdict(context.run, verdict, round_id)
    if verdict.metrics:
        # On the version's own run too, where reviewers sort by them beside the automatic scores.
        _log_verdict(context.tracker.run(verdict.version.run_id), verdict, round_id)
    _present(context, verdict)
    describe_history(champions.tracker, task, champions.reviews)
    return Decision(verdict.promoted, verdict.text())


def _log_verdict(run: Run, verdict: Verdict, round_id: int) -> None:
    run.tag("version", verdict.version.number)
    run.tag("verdict", _outcome(verdict))
    run.log_metrics(verdict.metrics, round_id)


def _present(context: RunContext, verdict: Verdict) -> None:
    """The outcome comes early in the run's name, because MLflow's list shows only some 20 characters."""
    run = context.run
    again = " (repeated)" if verdict.repeated else ""
    run.rename(f"promote {_outcome(verdict)}: {verdict.task.name} {verdict.version.name}{again}")
    headline = verdict.text().partition("\n")[0]
    link = link_to_run("Read the verdict", context.tracker.experiment_id, run.id, VERDICT_FILE)
    run.describe(f"{as_text(headline)} {link}")


def _outcome(verdict: Verdict) -> str:
    return "provisional" if verdict.provisional else verdict.outcome.value
