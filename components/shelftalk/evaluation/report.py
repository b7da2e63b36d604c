"""Scores one model on labelled rows, both raw (its first choice) and as served (after the fact check)."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from shelftalk.evaluation.intervals import estimate
from shelftalk.model import Model
from shelftalk.system import Row


@dataclass(frozen=True)
class Report:
    metrics: dict[str, float]
    intervals: pd.DataFrame  # metric, mean, low, high
    categories: pd.DataFrame  # the largest first
    titles: pd.DataFrame  # the worst first


def evaluate_model(model: Model, rows: Sequence[Row]) -> Report:
    task, main = model.task, model.task.main_metric
    inputs = [{column: row[column] for column in task.inputs} for row in rows]  # no system sees a label
    started = time.perf_counter()
    candidates = model.system.predict(inputs)
    served = pd.DataFrame(task.serve(inputs, candidates, model.lexicon))
    seconds = time.perf_counter() - started
    raw = [found[0].text if found else "" for found in candidates]

    scores = pd.DataFrame(task.score(rows, list(served[task.label]), model.lexicon), dtype=float)
    scores["fallback"] = (served["status"] != "ok").astype(float)
    scores = scores.join(pd.DataFrame(task.score(rows, raw, model.lexicon), dtype=float).add_prefix("raw_"))
    estimates = {str(name): estimate(list(column.dropna())) for name, column in scores.items() if column.notna().any()}
    metrics = {name: found.mean for name, found in estimates.items()}
    metrics |= {f"{main}_low": estimates[main].low, f"{main}_high": estimates[main].high}

    given = pd.DataFrame(list(rows))
    by_category = scores.groupby(given["category"].replace("", "(none)"))
    categories = by_category.mean().assign(rows=by_category.size())[["rows", *scores.columns]]
    titles = given[["id", *task.inputs]].assign(
        reference=given[task.label], output=served[task.label], raw_output=raw, reason=served["reason"]
    )
    return Report(
        metrics=metrics | {"rows": len(rows), "titles_per_second": len(rows) / seconds},
        intervals=pd.DataFrame([{"metric": name, **found._asdict()} for name, found in estimates.items()]),
        categories=categories.sort_values("rows", ascending=False, kind="stable").reset_index(),
        titles=titles.join(scores[main]).sort_values(main, kind="stable"),
    )
