"""A new challenger against the champion, and against the challenger before it."""

from collections.abc import Mapping

from shelftalk.common.progress import tell
from shelftalk.core.task import Task
from shelftalk.registry.annotations import Annotations, telling_of_a_refusal
from shelftalk.registry.markdown import as_text
from shelftalk.registry.version import Version
from shelftalk.storage.outage import raise_outage
from shelftalk.training.comparison import held_out_rows
from shelftalk.training.context import RunContext
from shelftalk.training.evaluation.paired import Comparison, compare_models
from shelftalk.training.evaluation.paired_log import difference_metrics, link_to_titles, log_comparison

_RIVALS = {"challenger": "the challenger before it", "champion": "the champion"}


def compare_with_rivals(context: RunContext, task: Task, version: Version, earlier: Mapping[str, int]) -> list[str]:
    """Logs the comparison with the champion. `earlier` are the aliases before the training.

    It returns a warning for each rival that scores higher, or that could not be compared.
    """
    warnings = []
    # A version that has both aliases is compared once, as the champion.
    aliases_by_number = {earlier[alias]: alias for alias in _RIVALS if alias in earlier}
    for number, alias in aliases_by_number.items():
        rival = context.registry(task).get(number)
        if rival is None or number == version.number:
            continue
        who = f"{_RIVALS[alias]}, {rival.name}"
        try:
            comparison = _compare(context, task, version, rival)
        except Exception as error:  # a broken rival is a reason to train, and must not fail the training
            raise_outage(error, context.workspace.team)
            warnings.append(f"{version.name} could not be compared with {who}: {error}.")
            continue
        if comparison is None:
            tell(f"{version.name} is not compared with {who}, as there are no labelled rows that are new to both")
            continue
        if alias == "champion":
            _log(context, version, comparison)
        score = task.metrics.per_item
        found = comparison.metrics[score]
        if found.difference < 0:
            warnings.append(
                f"{version.name} is worse than {who}: {score} is {-found.difference:.3f} lower on "
                f"{comparison.rows:,} validation rows (95% interval {-found.high:.3f} to {-found.low:.3f})."
            )
            if comparison.model_labelled:
                warnings[-1] += f" {comparison.model_labelled}."
    return warnings


def _compare(context: RunContext, task: Task, version: Version, rival: Version) -> Comparison | None:
    rows = held_out_rows(task, context.tracker, [version, rival]).rows
    if not rows:
        return None
    registry = context.registry(task)
    return compare_models(registry.load(version), registry.load(rival), rows)


def _log(context: RunContext, version: Version, comparison: Comparison) -> None:
    task = comparison.task
    experiment_id = context.tracker.experiment_id
    tell(f"Compared with the champion. {comparison.conclusion()}")
    with context.child_run(comparison.name, f"{task.name} {comparison.name}") as run:
        log_comparison(run, experiment_id, comparison)
    context.run.log_metrics(difference_metrics(comparison, task.metrics.main, prefix=f"{task.name}_vs_champion_"))
    conclusion = f"{as_text(comparison.conclusion())} {link_to_titles(run, experiment_id, comparison)}"
    with telling_of_a_refusal():
        lines = ["**Against the champion at the time of its training**", "", conclusion]
        Annotations(context.tracker, task).write_section(version.number, "comparison", lines)
