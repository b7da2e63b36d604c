"""A round's ratings to a verdict, and perhaps a new champion."""

from dataclasses import dataclass

from prefect import flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE

from shelftalk.gate.guards import Guards, measure_guards
from shelftalk.gate.history import Champions
from shelftalk.gate.promotion import Request, decide
from shelftalk.progress import tell
from shelftalk.tasks import TASKS, TaskName, get_task
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.context import Context, flow_run


@dataclass(frozen=True)
class Decision:
    promoted: bool
    verdict: str


@task(cache_policy=NO_CACHE)
def guard(context: Context, task_name: str) -> Guards | None:
    return measure_guards(Champions(TASKS[task_name], context.workspace), getattr(context.config.gate, task_name))


@task(cache_policy=NO_CACHE)
def judge(context: Context, task_name: str, guards: Guards | None, request: Request) -> Decision:
    champions = Champions(TASKS[task_name], context.workspace)
    verdict = decide(champions, getattr(context.config.gate, task_name), guards, request)
    text, step = verdict.text(), verdict.round.id if verdict.round else 0
    context.parent.log_text("verdict.txt", text)
    context.parent.tag("by", request.by)
    if verdict.repeated:
        tell(f"Round {step} has been judged already, so this is its verdict again")
        context.parent.tag("repeated", "true")
    # On the version's own run too, where reviewers sort by them beside the automatic scores.
    runs = [context.parent, *([context.tracker.run(verdict.version.run_id)] if verdict.metrics else [])]
    for run in runs:
        run.tag("version", verdict.version.number)
        run.tag("verdict", "provisional" if verdict.provisional else verdict.outcome.value)
        run.log_metrics(verdict.metrics, step)
    return Decision(verdict.promoted, text)


@flow(name="promote")
def promote_flow(
    task: TaskName, by: str, override: str | None = None, model: str | None = None, setup: Setup = DEFAULT
) -> Decision:
    """Judges a task's open round, and promotes its model if it passes."""
    name, request = get_task(task).name, Request(by, override, model)
    # A lane of its own, so that it does not wait for hours of training.
    with flow_run(f"promote {name}", setup, "gate") as context:
        decision = judge(context, name, guard(context, name), request)
    get_run_logger().info("%s", decision.verdict)
    return decision
