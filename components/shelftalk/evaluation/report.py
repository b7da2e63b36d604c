"""Scores one model on labelled rows, both raw (its first choice) and as served (after the fact check)."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from shelftalk.evaluation.intervals import estimate_all
from shelftalk.model import Model
from shelftalk.system import Row


@dataclass(frozen=True)
class Report:
    metrics: dict[str, float]
    intervals: pd.DataFrame  # metric, mean, low, high
    categories: pd.DataFrame  # the largest first
    titles: pd.DataFrame  # the worst first

    def bounds(self) -> dict[str, float]:
        """NAME_low and NAME_high for every metric. `metrics` has only the main one's, to keep MLflow's columns few."""
        rows = self.intervals.to_dict("records")
        return {f"{row['metric']}_{end}": row[end] for row in rows for end in ("low", "high")}


def evaluate_model(model: Model, items: Sequence[Row]) -> Report:
    """`items` are those that the model's task gathers."""
    task, main = model.task, model.task.main_metric
    # No system sees a label.
    inputs = [{name: item[name] for name in (*task.inputs, "listings") if name in item} for item in items]
    started = time.perf_counter()
    candidates = model.system.predict(inputs)
    speeds = {"raw_titles_per_second": len(items) / (time.perf_counter() - started)} if task.fact_check else {}
    served = task.serve(inputs, candidates, model.lexicon)
    speeds["titles_per_second"] = len(items) / (time.perf_counter() - started)

    given, outputs = pd.DataFrame(list(items)), pd.DataFrame(served).rename(columns={task.label: "output"})
    scores = pd.DataFrame(task.score(items, served, model.lexicon), dtype=float)
    if task.fact_check:
        outputs["raw_output"] = [found[0].text if found else "" for found in candidates]
        raw = task.score(items, [{task.label: text} for text in outputs["raw_output"]], model.lexicon)
        scores["fallback"] = (outputs["status"] != "ok").astype(float)
        scores = scores.join(pd.DataFrame(raw, dtype=float).add_prefix("raw_"))
    estimates = estimate_all({str(name): list(column) for name, column in scores.items()}, task.summarize)
    metrics = {name: found.mean for name, found in estimates.items()}
    for name in estimates.keys() & {main, f"raw_{main}"}:
        metrics |= {f"{name}_low": estimates[name].low, f"{name}_high": estimates[name].high}

    categories = pd.DataFrame(
        {"category": name, "rows": len(group), **task.summarize({str(k): v for k, v in group.mean().items()})}
        for name, group in scores.groupby(given["category"].replace("", "(none)"))
    )
    references = given[[task.label, *task.more_labels]].add_prefix("reference_")
    references = references.rename(columns={f"reference_{task.label}": "reference"})
    titles = pd.concat([given[[task.outputs[0], *task.shown]], references, outputs, scores[task.item_metric]], axis=1)
    return Report(
        metrics=metrics | {"rows": len(items)} | speeds,
        intervals=pd.DataFrame([{"metric": name, **found._asdict()} for name, found in estimates.items()]),
        categories=categories.sort_values("rows", ascending=False, kind="stable", ignore_index=True),
        titles=titles.sort_values(task.item_metric, kind="stable"),
    )
