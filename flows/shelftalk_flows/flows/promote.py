"""A round's ratings to a verdict, and perhaps a new champion."""

from prefect import flow, get_run_logger

from shelftalk.lifecycle.gate.promotion import PromotionRequest
from shelftalk.lifecycle.gate.stages import Decision, check_guards, judge_round
from shelftalk.tasks.table import TaskName, get_task
from shelftalk_flows.config import DEFAULT, Setup
from shelftalk_flows.runtime.flow_run import flow_run


@flow(name="promote")
def promote_flow(
    task: TaskName, by: str, override: str | None = None, model: str | None = None, setup: Setup = DEFAULT
) -> Decision:
    """Judges a task's open round, and promotes its model if it passes.

    Args:
        task: Whose round to judge.
        by: Your name, for the history.
        override: A reason to promote whatever the gate says. Leave it out to follow the gate.
        model: What an override promotes: challenger, a version or a system. By default, the model in review.
        setup: The settings and the workspace.
    """
    judged = get_task(task)
    request = PromotionRequest(by, override, model)
    # A lane of its own, so that it does not wait for hours of training.
    with flow_run(f"promote {task}", setup, "gate") as runner:
        limits = runner.config.gate[task]
        guards = runner.run("check the guards", check_guards, judged, limits)
        decision = runner.run("judge the round", judge_round, judged, limits, guards, request)
    get_run_logger().info("%s", decision.verdict)
    return decision
