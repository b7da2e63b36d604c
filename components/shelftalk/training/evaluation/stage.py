"""The stage that scores a registered version, loaded as a user would load it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from shelftalk.common.progress import tell
from shelftalk.core.model import Model
from shelftalk.core.task import Task
from shelftalk.data.label_source import LABEL_SOURCE
from shelftalk.data.model_labels import ModelLabels
from shelftalk.data.rows import Rows
from shelftalk.registry.tracking import Run
from shelftalk.registry.version import Version
from shelftalk.storage.files import digest
from shelftalk.training.context import RunContext
from shelftalk.training.evaluation.report import MODEL_LABELLED_ROWS, Report, evaluate_model, log_report
from shelftalk.training.keys import evaluation_code, rows_digest
from shelftalk.training.outcome import Trained
from shelftalk.training.registering import Registered
from shelftalk.training.sides import BUNDLED

_EXAMPLES = 6
_SCORED_WITH = ("id", "category", "true_brand", LABEL_SOURCE)  # beside the inputs and labels


def evaluate_version(context: RunContext, registered: Registered) -> Trained:
    recipe = registered.recipe
    version = registered.version
    sides = recipe.load_sides()
    scored = {side: sides.rows[side] for side in ("val", "test") if sides.rows[side]}
    training_labels = recipe.training_labels(sides)
    key = _key(recipe.task, version, scored, training_labels)
    stages = context.workspace.stages
    if stage := stages.finished("score", key):
        tell(f"Reusing {recipe.system}, version {version.number}")
        return Trained(**stage.result)

    with context.child_run(recipe.system, version.digest) as run:
        recipe.log_to(run, context.settings, sides)
        run.tag("version", version.number)
        if recipe.learns:
            run.log_metrics(
                {f"{side}_rows": len(recipe.task.examples(sides.rows[side])) for side in ("train", BUNDLED)}
            )
            run.log_metrics({f"train_{MODEL_LABELLED_ROWS}": training_labels.count})
        if training_labels.count:
            run.tag("train_model_labelled", training_labels.in_words("training labels"))
        trained = _score(context.registry(recipe.task).load(version), version, scored, run)
    stages.run("score", key, lambda _: asdict(trained), share=True)
    return trained


def _key(task: Task, version: Version, scored: Mapping[str, Rows], training_labels: ModelLabels) -> str:
    columns = (*_SCORED_WITH, *task.inputs, *task.labels)
    data = {side: rows_digest(rows, columns) for side, rows in scored.items()}
    # The version's run is in it, so that nothing is reused from a registry that has since been emptied.
    return digest(version.digest, version.run_id, data, training_labels.by_model, evaluation_code(task, version.system))


def _score(model: Model, version: Version, sides: Mapping[str, Rows], run: Run) -> Trained:
    """With the metrics of every side, and a few titles of the first."""
    metrics: dict[str, float] = {}
    examples: list[dict[str, Any]] = []
    model_labelled = {}
    for side, rows in sides.items():
        report = evaluate_model(model, model.task.examples(rows))
        metrics |= log_report(run, side, report)
        metrics |= {f"{side}_{name}": bound for name, bound in report.bounds().items()}
        examples = examples or _examples(model.task, report)
        if report.model_labelled:
            model_labelled[side] = report.model_labelled
    return Trained(version.system, version.number, run.id, metrics, examples, model_labelled)


def _examples(task: Task, report: Report) -> list[Any]:
    some = report.worst_titles.sort_index().sample(min(_EXAMPLES, len(report.worst_titles)), random_state=0)
    return some.filter([*task.item_kind.shown, "output", "issues"]).to_dict("records")
