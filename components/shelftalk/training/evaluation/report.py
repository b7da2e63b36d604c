"""Scores on labelled rows: of a model, raw (its first choice) and as served, or of outputs written elsewhere."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from shelftalk.core.metrics import SPEED
from shelftalk.core.model import Model
from shelftalk.core.task import Task, WritingTask
from shelftalk.data.label_source import LABEL_SOURCE, source_of
from shelftalk.data.model_labels import count_model_labels
from shelftalk.data.rows import Row
from shelftalk.registry.tracking import Run
from shelftalk.text.lexicon import Lexicon
from shelftalk.training.evaluation.calibration import calibration_error, calibration_table, kept_in_surest_half
from shelftalk.training.evaluation.intervals import estimate_all
from shelftalk.training.evaluation.predictions import FilePrediction
from shelftalk.training.evaluation.titles_page import log_titles_page

MODEL_LABELLED_ROWS = "model_labelled_rows"  # a metric
_COLUMNS_TO_READ = 4  # of the worst titles: input, output, reference and score


@dataclass(frozen=True)
class Report:
    metrics: dict[str, float]
    intervals: pd.DataFrame  # metric, mean, low, high
    categories: pd.DataFrame  # the largest first
    worst_titles: pd.DataFrame  # every row, the worst first
    calibration: pd.DataFrame | None  # for voice titles that have a confidence
    model_labelled: str  # how many of the references a model wrote, in words

    def bounds(self) -> dict[str, float]:
        """NAME_low and NAME_high for every metric. `metrics` has only the main one's, to keep MLflow's columns few."""
        rows = self.intervals.to_dict("records")
        return {f"{row['metric']}_{end}": row[end] for row in rows for end in ("low", "high")}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: value for name, value in vars(self).items() if isinstance(value, pd.DataFrame)}


class Scored(NamedTuple):
    """The two tables have a row for each item."""

    outputs: pd.DataFrame
    scores: pd.DataFrame
    speeds: dict[str, float]


def evaluate_model(model: Model, items: Sequence[Row]) -> Report:
    scored = score_model(model, items)
    return _report(model.task, items, scored.outputs, scored.scores, scored.speeds)


def score_model(model: Model, items: Sequence[Row]) -> Scored:
    """`items` are those that the model's task gathers. Pins are not used, as they are not the model's work."""
    task = model.task
    inputs = [task.item_kind.without_labels(item) for item in items]
    started = time.perf_counter()
    predictions = model.system.predict(inputs)
    raw_speed = len(items) / (time.perf_counter() - started)
    results = task.serve_all(inputs, predictions, model.lexicon)
    speeds = {SPEED: len(items) / (time.perf_counter() - started)}

    outputs = pd.DataFrame(map(task.cells, results))
    scores = pd.DataFrame(task.score(items, results, model.lexicon), dtype=float)
    if isinstance(task, WritingTask):
        first_choices = [candidates[0].text if candidates else "" for candidates in predictions]
        raw_scores = pd.DataFrame(task.score_titles(items, first_choices, model.lexicon), dtype=float)
        outputs["raw_output"] = first_choices
        scores["fallback"] = [float(title.status != "ok") for title in results]
        scores = scores.join(raw_scores.add_prefix("raw_"))
        speeds[f"raw_{SPEED}"] = raw_speed
    return Scored(outputs, scores, speeds)


def evaluate_predictions(
    task: Task, items: Sequence[Row], predictions: Sequence[FilePrediction], lexicon: Lexicon
) -> Report:
    """One prediction for each item, scored as it is written: nothing takes the place of one that fails the check."""
    results = [prediction.result for prediction in predictions]
    outputs = pd.DataFrame(map(task.cells, results)).filter([*task.labels, "confidence"])
    outputs.insert(0, "missing", [prediction.missing for prediction in predictions])
    scores = pd.DataFrame(task.score(items, results, lexicon), dtype=float)
    return _report(task, items, outputs, scores, {"missing_predictions": int(outputs["missing"].sum())})


def log_report(run: Run, side: str, report: Report) -> dict[str, float]:
    """Returns the metrics under the names that they were logged with, such as `val_rougeL`."""
    metrics = {f"{side}_{name}": value for name, value in report.metrics.items()}
    run.log_metrics(metrics)
    for name, table in report.tables().items():
        run.log_table(f"{side}_{name}", table)
    shown = list(report.worst_titles.columns[:_COLUMNS_TO_READ])
    if report.model_labelled:
        run.tag(f"{side}_model_labelled", report.model_labelled)
        shown.append(LABEL_SOURCE)
    log_titles_page(run, f"{side}_worst_titles", report.worst_titles[shown], "the worst first", report.model_labelled)
    return metrics


def shown_input(task: Task, item: Row) -> str:
    """What the model was given, as one cell of a table."""
    return " | ".join(item[column] for column in task.item_kind.shown if item[column])


def _report(
    task: Task, items: Sequence[Row], outputs: pd.DataFrame, scores: pd.DataFrame, more_metrics: Mapping[str, float]
) -> Report:
    main = task.metrics.main
    estimates = estimate_all({str(name): list(column) for name, column in scores.items()}, task.metrics.summarize)
    metrics = {name: found.mean for name, found in estimates.items()}
    for name in estimates.keys() & {main, f"raw_{main}"}:
        metrics |= {f"{name}_low": estimates[name].low, f"{name}_high": estimates[name].high}

    calibration = None
    confidence = outputs["confidence"].dropna()
    if task.metrics.calibrated_to and len(confidence):
        kept = scores[task.metrics.calibrated_to][confidence.index]
        calibration = calibration_table(confidence, kept)
        metrics["calibration_error"] = calibration_error(calibration)
        metrics["facts_kept_in_surest_half"] = kept_in_surest_half(confidence, kept)

    given = pd.DataFrame(list(items))
    references = count_model_labels(items, task.label)
    return Report(
        metrics={**metrics, "rows": len(items), MODEL_LABELLED_ROWS: references.count, **more_metrics},
        intervals=pd.DataFrame([{"metric": name, **found._asdict()} for name, found in estimates.items()]),
        categories=_categories_table(task, given, scores),
        worst_titles=_worst_titles_table(task, items, outputs, scores),
        calibration=calibration,
        model_labelled=references.in_words("references"),
    )


def _categories_table(task: Task, given: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for category, its_scores in scores.groupby(given["category"].replace("", "(none)")):
        means = {str(name): mean for name, mean in its_scores.mean().items()}
        rows.append({"category": category, "rows": len(its_scores), **task.metrics.summarize(means)})
    return pd.DataFrame(rows).sort_values("rows", ascending=False, kind="stable", ignore_index=True)


def _worst_titles_table(task: Task, items: Sequence[Row], outputs: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    score = task.metrics.per_item
    given = pd.DataFrame(list(items))
    inputs = given[[task.item_kind.key, *task.item_kind.shown]]
    references = given[list(task.labels)].add_prefix("reference_")
    references = references.rename(columns={f"reference_{task.label}": "reference"})
    outputs = outputs.rename(columns={task.label: "output"})
    table = pd.concat([outputs, references, scores[score], inputs], axis=1)
    table["input"] = [shown_input(task, item) for item in items]
    table[LABEL_SOURCE] = [source_of(item, task.label) for item in items]
    # MLflow shows only the first few columns without scrolling.
    column_order = dict.fromkeys(["input", "output", "reference", score, *table.columns])
    return table[list(column_order)].sort_values(score, kind="stable")
