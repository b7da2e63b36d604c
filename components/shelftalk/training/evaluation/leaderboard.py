"""A task's systems side by side, with the figures that their paper reports on its own, private data."""

import math
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shelftalk.core.metrics import SPEED
from shelftalk.core.task import Task

_PANELS_ACROSS = 3


def leaderboard(task: Task, metrics: Mapping[str, Mapping[str, float]], side: str) -> pd.DataFrame:
    """From each system's metrics as they are logged. The best is first, and the paper's columns start with `paper_`."""
    ours = pd.DataFrame(metrics).T.filter(regex=f"^{side}_").rename(columns=lambda name: name.removeprefix(f"{side}_"))
    published = pd.DataFrame(task.metrics.published).T
    table = ours.join(published.add_prefix("paper_")).sort_values(task.metrics.main, ascending=False, kind="stable")
    first = dict.fromkeys([task.metrics.main, f"paper_{task.metrics.main}", *task.metrics.headline, *table.columns])
    return table.filter(list(first)).rename_axis("system").reset_index()


def plot(task: Task, table: pd.DataFrame, side: str) -> Figure:
    metrics = [name for name in task.metrics.plotted if name in table]
    rows = math.ceil(len(metrics) / _PANELS_ACROSS)
    figure = Figure(figsize=(11, 0.8 + rows * (0.9 + 0.3 * len(table))), layout="constrained")
    panels = [figure.add_subplot(rows, _PANELS_ACROSS, at + 1) for at in range(len(metrics))]
    for at, (axes, metric) in enumerate(zip(panels, metrics, strict=True)):
        _draw(axes, table, metric)
        axes.tick_params(labelleft=at % _PANELS_ACROSS == 0)
    figure.suptitle(f"{task.name} on {side}, with 95% intervals")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    return figure


def _draw(axes: Axes, table: pd.DataFrame, metric: str) -> None:
    places = pd.Series(range(len(table)))
    for name, label, shift, color in ((metric, "as served", -0.12, "C0"), (f"raw_{metric}", "raw", 0.12, "C1")):
        if f"{name}_low" in table:
            axes.hlines(places + shift, table[f"{name}_low"], table[f"{name}_high"], color)
        if name in table:
            axes.plot(table[name], places + shift, "o", markersize=4, color=color, label=label)
    if f"paper_{metric}" in table:
        axes.plot(table[f"paper_{metric}"], places, "x", color="grey", label="the paper, on its own data")
    axes.set_yticks(places, list(table["system"]))
    axes.set(title=metric, ylim=(len(table) - 0.5, -0.5), xscale="log" if metric == SPEED else "linear")
    axes.grid(axis="x", alpha=0.3)
