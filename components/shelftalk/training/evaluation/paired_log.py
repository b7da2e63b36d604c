"""A comparison of two models, as a run in MLflow."""

from collections.abc import Sequence

import pandas as pd

from shelftalk.registry.markdown import as_text, link_to_run
from shelftalk.registry.tracking import Run
from shelftalk.training.evaluation.paired import Comparison, DifferingTitle
from shelftalk.training.evaluation.report import MODEL_LABELLED_ROWS
from shelftalk.training.evaluation.titles_page import log_titles_page

_DIFFERING_TITLES = "differing_titles"


def log_comparison(run: Run, experiment_id: str, comparison: Comparison, notes: Sequence[str] = ()) -> None:
    """`notes` are sentences about the rows."""
    run.log_settings({"task": comparison.task.name, "a": comparison.a, "b": comparison.b})
    metrics: dict[str, float] = {
        "rows": comparison.rows,
        "labelled_rows": comparison.labelled_rows,
        MODEL_LABELLED_ROWS: comparison.references.count,
        "differing_rows": len(comparison.differing),
    }
    for name in comparison.metrics:
        metrics |= difference_metrics(comparison, name, prefix="difference_")
    run.log_metrics(metrics)
    if comparison.metrics:
        rows = [{"metric": name, **found._asdict()} for name, found in comparison.metrics.items()]
        run.log_table("differences", _with_names(pd.DataFrame(rows), comparison))
    if comparison.differing:
        titles = pd.DataFrame(comparison.differing, columns=DifferingTitle._fields).dropna(axis="columns", how="all")
        titles = _with_names(titles, comparison)
        run.log_table(_DIFFERING_TITLES, titles)
        order = "first those where A loses most" if comparison.metrics else "in the order of their ids"
        log_titles_page(run, _DIFFERING_TITLES, titles.drop(columns="id"), order, comparison.model_labelled)
    run.describe("\n".join(_description(comparison, notes, link_to_titles(run, experiment_id, comparison))))


def difference_metrics(comparison: Comparison, name: str, prefix: str) -> dict[str, float]:
    found = comparison.metrics[name]
    return {f"{prefix}{name}": found.difference, f"{prefix}{name}_low": found.low, f"{prefix}{name}_high": found.high}


def link_to_titles(run: Run, experiment_id: str, comparison: Comparison) -> str:
    """A sentence in Markdown."""
    counts = f"differ on {len(comparison.differing):,} of {comparison.rows:,} rows"
    if comparison.differing:
        counts = link_to_run(counts, experiment_id, run.id, f"{_DIFFERING_TITLES}.html")
    return f"Their outputs {counts}."


def _with_names(rows: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    return rows.rename(columns={"a": f"A: {comparison.a}", "b": f"B: {comparison.b}"})


def _description(comparison: Comparison, notes: Sequence[str], about_titles: str) -> list[str]:
    lines = [as_text(comparison.conclusion()), about_titles, *map(as_text, notes), ""]
    for name, found in comparison.metrics.items():
        lines.append(f"- {name}: {found.a:.3f} against {found.b:.3f}, **{found.difference:+.3f}** ({found.interval})")
    return lines
