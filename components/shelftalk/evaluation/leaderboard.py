"""A task's systems side by side, with the figures that their paper reports on its own, private data."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from shelftalk.system import Task

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SPEED = "titles_per_second"
_PANELS_ACROSS = 3
_PLOTTED = {
    "voice": (
        *("rouge1", "rouge2", "rougeL"),
        *("facts_kept", "facts_kept_in_surest_half", "calibration_error"),
        *("same_numbers", "invented_number", "brand_kept"),
        *("fact_check_passed", "duplicates", _SPEED),
    ),
    "product": ("sbleu", "sbleu_cased", "exact", "invented_number", "fallback", _SPEED),
    "quality": ("mcc", "f1", "f1_good", "precision_good", "brier", _SPEED),
}
_PUBLISHED: dict[str, tuple[tuple[str, ...], dict[str, tuple[float, ...]]]] = {
    # Kedia, Mantha et al. (2021)
    "voice": (
        ("rouge1", "rouge2", "rougeL", "duplicates", "human_mean"),
        {
            "seq2seq": (0.7951, 0.6607, 0.7883, 0.2571),
            "ptrnet": (0.8965, 0.8053, 0.8956, 0.2398),
            "ptrnet-coverage": (0.8917, 0.8042, 0.8800, 0.3041),
            "transformer": (0.9271, 0.8581, 0.9201, 0.1879, 4.24),
            "bert": (0.9229, 0.8409, 0.9138, 0.1726, 4.38),
            "ebert": (0.9317, 0.8631, 0.9250, 0.1493, 4.41),
        },
    ),
    # Camargo de Souza et al. (2018), as is the next
    "product": (
        ("sbleu", "percent_judged_good"),
        {
            "slot-values": (17.1,),
            "most-frequent": (58.8,),
            "stack": (60.1, 37.7),
            "select": (68.9, 33.0),
            "stack-rescored": (66.4, 35.0),
        },
    ),
    "quality": (
        ("mcc", "f1", "f1_good"),
        {
            "majority": (0, 35.8, 0),
            "rf-bow": (31.5, 61.1, 66.8),
            "rf-features": (34.6, 67.0, 65.5),
            "rf-bow-features": (40.8, 69.9, 69.0),
            "bilstm": (34.6, 64.1, 67.8),
            "bilstm-features": (44.7, 71.7, 71.2),
        },
    ),
}


def leaderboard(task: Task, metrics: Mapping[str, Mapping[str, float]], side: str) -> pd.DataFrame:
    """From each system's metrics as they are logged. The best is first, and the paper's columns start with `paper_`."""
    ours = pd.DataFrame(metrics).T.filter(regex=f"^{side}_").rename(columns=lambda name: name.removeprefix(f"{side}_"))
    names, figures = _PUBLISHED[task.name]
    published = pd.DataFrame({system: dict(zip(names, row, strict=False)) for system, row in figures.items()}).T
    table = ours.join(published.add_prefix("paper_")).sort_values(task.main_metric, ascending=False, kind="stable")
    first = dict.fromkeys([task.main_metric, f"paper_{task.main_metric}", *task.headline, *table.columns])
    return table.filter(list(first)).rename_axis("system").reset_index()


def plot(task: Task, table: pd.DataFrame, side: str) -> "Figure":
    from matplotlib.figure import Figure

    metrics = [name for name in _PLOTTED[task.name] if name in table]
    rows = math.ceil(len(metrics) / _PANELS_ACROSS)
    figure = Figure(figsize=(11, 0.8 + rows * (0.9 + 0.3 * len(table))), layout="constrained")
    panels = [figure.add_subplot(rows, _PANELS_ACROSS, at + 1) for at in range(len(metrics))]
    for at, (axes, metric) in enumerate(zip(panels, metrics, strict=True)):
        _draw(axes, table, metric)
        axes.tick_params(labelleft=at % _PANELS_ACROSS == 0)
    figure.suptitle(f"{task.name} on {side}, with 95% intervals")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    return figure


def _draw(axes: "Axes", table: pd.DataFrame, metric: str) -> None:
    places = pd.Series(range(len(table)))
    for name, label, shift, color in ((metric, "as served", -0.12, "C0"), (f"raw_{metric}", "raw", 0.12, "C1")):
        if f"{name}_low" in table:
            axes.hlines(places + shift, table[f"{name}_low"], table[f"{name}_high"], color)
        if name in table:
            axes.plot(table[name], places + shift, "o", markersize=4, color=color, label=label)
    if f"paper_{metric}" in table:
        axes.plot(table[f"paper_{metric}"], places, "x", color="grey", label="the paper, on its own data")
    axes.set_yticks(places, list(table["system"]))
    axes.set(title=metric, ylim=(len(table) - 0.5, -0.5), xscale="log" if metric == _SPEED else "linear")
    axes.grid(axis="x", alpha=0.3)
