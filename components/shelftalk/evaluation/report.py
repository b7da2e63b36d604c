"""Scores on labelled rows: of a model, raw (its first choice) and as served, or of outputs written elsewhere."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from shelftalk.evaluation.calibration import calibration_error, calibration_table, kept_in_surest_half
from shelftalk.evaluation.intervals import estimate_all
from shelftalk.model import Model
from shelftalk.system import Row, Task
from shelftalk.text.lexicon import Lexicon

_PREDICTED_BY_CONFIDENCE = "facts_kept"


@dataclass(frozen=True)
class Report:
    metrics: dict[str, float]
    intervals: pd.DataFrame  # metric, mean, low, high
    categories: pd.DataFrame  # the largest first
    titles: pd.DataFrame  # the worst first
    calibration: pd.DataFrame | None  # for voice titles that have a confidence

    def bounds(self) -> dict[str, float]:
        """NAME_low and NAME_high for every metric. `metrics` has only the main one's, to keep MLflow's columns few."""
        rows = self.intervals.to_dict("records")
        return {f"{row['metric']}_{end}": row[end] for row in rows for end in ("low", "high")}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: value for name, value in vars(self).items() if isinstance(value, pd.DataFrame)}


def evaluate_model(model: Model, items: Sequence[Row]) -> Report:
    """`items` are those that the model's task gathers."""
    task = model.task
    # No system sees a label.
    inputs = [{name: item[name] for name in (*task.inputs, "listings") if name in item} for item in items]
    started = time.perf_counter()
    candidates = model.system.predict(inputs)
    speeds = {"raw_titles_per_second": len(items) / (time.perf_counter() - started)} if task.fact_check else {}
    served = task.serve(inputs, candidates, model.lexicon)
    speeds["titles_per_second"] = len(items) / (time.perf_counter() - started)

    outputs = pd.DataFrame(served)
    scores = pd.DataFrame(task.score(items, served, model.lexicon), dtype=float)
    if task.fact_check:
        outputs["raw_output"] = [found[0].text if found else "" for found in candidates]
        raw = task.score(items, [{task.label: text} for text in outputs["raw_output"]], model.lexicon)
        scores["fallback"] = (outputs["status"] != "ok").astype(float)
        scores = scores.join(pd.DataFrame(raw, dtype=float).add_prefix("raw_"))
    return _report(task, items, outputs, scores, speeds)


def evaluate_predictions(task: Task, items: Sequence[Row], predictions: Sequence[Row], lexicon: Lexicon) -> Report:
    """One prediction for each item, scored as it is written: nothing takes the place of one that fails the check."""
    outputs = pd.DataFrame(list(predictions))
    scores = pd.DataFrame(task.score(items, predictions, lexicon), dtype=float)
    return _report(task, items, outputs, scores, {"missing_predictions": int(outputs["missing"].sum())})


def _report(
    task: Task, items: Sequence[Row], outputs: pd.DataFrame, scores: pd.DataFrame, more_metrics: Mapping[str, float]
) -> Report:
    main = task.main_metric
    estimates = estimate_all({str(name): list(column) for name, column in scores.items()}, task.summarize)
    metrics = {name: found.mean for name, found in estimates.items()}
    for name in estimates.keys() & {main, f"raw_{main}"}:
        metrics |= {f"{name}_low": estimates[name].low, f"{name}_high": estimates[name].high}

    calibration = None
    confidence = outputs["confidence"].dropna()
    if _PREDICTED_BY_CONFIDENCE in scores and len(confidence):
        kept = scores[_PREDICTED_BY_CONFIDENCE][confidence.index]
        calibration = calibration_table(confidence, kept)
        metrics["calibration_error"] = calibration_error(calibration)
        metrics["facts_kept_in_surest_half"] = kept_in_surest_half(confidence, kept)

    given = pd.DataFrame(list(items))
    categories = pd.DataFrame(
        {"category": name, "rows": len(group), **task.summarize({str(k): v for k, v in group.mean().items()})}
        for name, group in scores.groupby(given["category"].replace("", "(none)"))
    )
    references = given[[task.label, *task.more_labels]].add_prefix("reference_")
    references = references.rename(columns={f"reference_{task.label}": "reference"})
    outputs = outputs.rename(columns={task.label: "output"})
    titles = pd.concat([given[[task.outputs[0], *task.shown]], references, outputs, scores[task.item_metric]], axis=1)
    return Report(
        metrics={**metrics, "rows": len(items), **more_metrics},
        intervals=pd.DataFrame([{"metric": name, **found._asdict()} for name, found in estimates.items()]),
        categories=categories.sort_values("rows", ascending=False, kind="stable", ignore_index=True),
        titles=titles.sort_values(task.item_metric, kind="stable"),
        calibration=calibration,
    )
