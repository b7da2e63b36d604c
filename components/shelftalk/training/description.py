"""What a version is, for its page in MLflow: its system, data and scores."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from shelftalk.core.task import JudgingTask, Task
from shelftalk.data.dataset import Dataset
from shelftalk.registry.annotations import Annotations
from shelftalk.registry.client import Registry
from shelftalk.registry.markdown import as_text, link_to_run
from shelftalk.registry.records import RunRecord, find_runs, read_run
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.version import Version
from shelftalk.training.evaluation.report import MODEL_LABELLED_ROWS
from shelftalk.training.sides import BUNDLED

_SECTION = "summary"
_SIDES = {"val": "Validation", "test": "Test"}
_LONGEST_FILE_NAME = 100


def describe_version(tracker: Tracker, task: Task, version: Version, run_id: str) -> None:
    """`run_id` is of the run that scored it."""
    run = read_run(tracker, run_id)
    lines = [f"{as_text(version.system)}, for the task {task.name}."]
    if run:
        lines[0] += f" {_links(tracker, run)}"
        lines += ["", "**Data**", "", *_files(tracker, task, version.dataset, run), *_learned_from(task, version, run)]
        lines += ["", "**Scores**", "", *_scores(task, run)]
    Annotations(tracker, task).write_section(version.number, _SECTION, lines)


def describe_the_rest(tracker: Tracker, task: Task) -> None:
    """The registered model, and the versions that have no summary, such as those of an earlier release."""
    annotations = Annotations(tracker, task)
    annotations.describe_model(_about_the_model(task))
    for version in Registry(tracker, task).versions():
        # One without a system was made by hand in MLflow, and nothing is known about it.
        if version.system and not annotations.has_section(version.number, _SECTION):
            describe_version(tracker, task, version, version.run_id)


def _about_the_model(task: Task) -> list[str]:
    job = "judges whether a title is good" if isinstance(task, JudgingTask) else f"writes the column `{task.label}`"
    return [
        f"Shelftalk's task {task.name}. Each version {job}.",
        "Open a version to see its data, its scores and how people rated it.",
        "",
        "- **champion** is the version in use.",
        f"- **challenger** is the best of the last training. To rate it: `shelftalk review open {task.name}`",
        "",
        f"Change the champion with `shelftalk promote {task.name}` or `shelftalk rollback {task.name}`.",
        "Moving the alias here skips people's ratings, and the button Promote model only copies a version.",
    ]


def _links(tracker: Tracker, run: RunRecord) -> str:
    links = [link_to_run("its run", tracker.experiment_id, run.id)]
    if run.has_table("val_worst_titles"):
        links.append(link_to_run("its worst titles", tracker.experiment_id, run.id, "val_worst_titles.html"))
    return f"See {' and '.join(links)}."


def _files(tracker: Tracker, task: Task, dataset: Dataset | None, run: RunRecord) -> list[str]:
    if dataset is None:
        return []
    lines = []
    for use, snapshot in (("", dataset.data), ("For validation, ", dataset.val), ("For testing, ", dataset.test)):
        if snapshot:
            lines.append(f"- {use}{_origin(tracker, task, PurePosixPath(snapshot).stem, run)}")
    return lines


def _origin(tracker: Tracker, task: Task, snapshot_digest: str, run: RunRecord) -> str:
    """A snapshot does not know its file's name, but the run that ingested it does."""
    if ingest := _nearest(find_runs(tracker, f"params.snapshot_digest = '{snapshot_digest}'"), run):
        if "without_pins" not in ingest.params:
            return _file(ingest)
        origin = _origin(tracker, task, ingest.params["without_pins"], run)
        added = ingest.metrics["pins_added"]
        return f"{origin}, and {added:,.0f} pinned products" if added else origin
    # A refresh trains on a snapshot that it has gathered itself.
    query = f"tags.mlflow.parentRunId = '{run.parent_id}' and params.table = '{task.table.name}'"
    if ingest := _nearest(find_runs(tracker, query), run):
        return f"{_file(ingest)}, together with the labels of earlier versions"
    return f"the snapshot {snapshot_digest}"


def _nearest(ingests: Sequence[RunRecord], run: RunRecord) -> RunRecord | None:
    """The same rows may have been read under several names. The last one before the run is the one that it knew."""
    earlier = [ingest for ingest in ingests if ingest.started <= run.started]
    usable = [ingest for ingest in earlier or ingests if "rows" in ingest.metrics]
    return usable[0] if usable else None


def _file(ingest: RunRecord) -> str:
    counts = ingest.metrics
    name = as_text(PurePosixPath(ingest.params["file"]).name, _LONGEST_FILE_NAME)
    words = f"{name}: {counts['rows']:,.0f} rows, {counts['labelled']:,.0f} of them labelled"
    if counts.get("corrected"):
        words += f" ({counts['corrected']:,.0f} by pins)"
    if counts.get("model_labelled"):
        words += f", {counts['model_labelled']:,.0f} model-labelled"
    return words


def _learned_from(task: Task, version: Version, run: RunRecord) -> list[str]:
    if version.system in task.untrained:
        return ["- It needs no training, so the data is used only to score it."]
    sources = []
    if own := run.metrics.get("train_rows"):
        sources.append(f"{own:,.0f} labelled examples")
    if bundled := run.metrics.get(f"{BUNDLED}_rows"):
        sources.append(f"{bundled:,.0f} bundled, model-labelled products")
    if sources:
        return [f"- It learned from {' and '.join(sources)}.{_model_labelled(run, 'train')}"]
    # The runs of earlier releases have no counts.
    return ["- It learned from bundled, model-labelled products too."] if f"{BUNDLED}_digest" in run.params else []


def _scores(task: Task, run: RunRecord) -> list[str]:
    """As a list, because MLflow draws a table with no space between its columns."""
    lines = []
    for side, heading in _SIDES.items():
        if f"{side}_rows" not in run.metrics:
            continue
        is_bundled = side == "val" and run.tags.get("validated_on") == BUNDLED
        rows = f"{run.metrics[f'{side}_rows']:,.0f} {'bundled, model-labelled products' if is_bundled else 'rows'}"
        scores = [_score(task, run, side, name) for name in task.metrics.headline if f"{side}_{name}" in run.metrics]
        lines.append(f"- {heading}, on {rows}: {', '.join(scores)}.{_model_labelled(run, side)}")
    return lines or ["- None, because there were no labelled rows to score it on."]


def _model_labelled(run: RunRecord, side: str) -> str:
    """A sentence to append, if a model wrote any of the side's labels."""
    if not run.metrics.get(f"{side}_{MODEL_LABELLED_ROWS}"):
        return ""
    return f" {as_text(run.tags[f'{side}_model_labelled'])}."


def _score(task: Task, run: RunRecord, side: str, name: str) -> str:
    logged = f"{side}_{name}"
    score = f"{name} {run.metrics[logged]:.3f}"
    if name != task.metrics.main or f"{logged}_low" not in run.metrics:
        return score
    return f"**{score}** (95% interval {run.metrics[f'{logged}_low']:.3f} to {run.metrics[f'{logged}_high']:.3f})"
