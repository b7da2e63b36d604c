"""A task's systems side by side, with the figures that their paper reports on its own, private data."""

import math
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shelftalk.core.metrics import SPEED
from shelftalk.core.task import Task

_PANELS_ACROSS = 3
_SHIFT = 0.12  # of a system's two marks from its line, as a share of the distance between lines
# In inches.
_WIDTH = 11
_TITLE_AND_LEGEND = 0.8
_PANEL_MARGINS = 0.9
_SYSTEM_HEIGHT = 0.3


def leaderboard(task: Task, metrics: Mapping[str, Mapping[str, float]], side: str) -> pd.DataFrame:
    """A row for each system, the best first. The paper's columns start with `paper_`.

    `metrics` has each system's metrics under the names that they are logged with, such as `val_rougeL`.
    """
    main = task.metrics.main
    prefix = f"{side}_"
    ours = pd.DataFrame(metrics).T.filter(regex=f"^{prefix}")
    ours = ours.rename(columns=lambda name: name.removeprefix(prefix))
    published = pd.DataFrame(task.metrics.published).T.add_prefix("paper_")
    table = ours.join(published).sort_values(main, ascending=False, kind="stable")
    column_order = dict.fromkeys([main, f"paper_{main}", *task.metrics.headline, *table.columns])
    return table.filter(list(column_order)).rename_axis("system").reset_index()


def plot(task: Task, table: pd.DataFrame, side: str, about_references: str = "") -> Figure:
    metrics = [name for name in task.metrics.plotted if name in table]
    rows = math.ceil(len(metrics) / _PANELS_ACROSS)
    panel_height = _PANEL_MARGINS + _SYSTEM_HEIGHT * len(table)
    figure = Figure(figsize=(_WIDTH, _TITLE_AND_LEGEND + rows * panel_height), layout="constrained")
    panels = [figure.add_subplot(rows, _PANELS_ACROSS, at + 1) for at in range(len(metrics))]
    for at, (axes, metric) in enumerate(zip(panels, metrics, strict=True)):
        _draw(axes, table, metric)
        axes.tick_params(labelleft=at % _PANELS_ACROSS == 0)
    title = f"{task.name} on {side}, with 95% intervals\n{about_references}".strip()
    figure.suptitle(title, parse_math=False)  # a model's name may hold a $
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    return figure


def _draw(axes: Axes, table: pd.DataFrame, metric: str) -> None:
    places = pd.Series(range(len(table)))
    _draw_scores(axes, table, metric, places - _SHIFT, label="as served", color="C0")
    _draw_scores(axes, table, f"raw_{metric}", places + _SHIFT, label="raw", color="C1")
    if f"paper_{metric}" in table:
        axes.plot(table[f"paper_{metric}"], places, "x", color="grey", label="the paper, on its own data")
    axes.set_yticks(places, list(table["system"]))
    axes.set(title=metric, ylim=(len(table) - 0.5, -0.5), xscale="log" if metric == SPEED else "linear")
    axes.grid(axis="x", alpha=0.3)


def _draw_scores(
    axes: Axes, table: pd.DataFrame, column: str, places: "pd.Series[float]", *, label: str, color: str
) -> None:
    if f"{column}_low" in table:
        axes.hlines(places, table[f"{column}_low"], table[f"{column}_high"], color)
    if column in table:
        axes.plot(table[column], places, "o", markersize=4, color=color, label=label)
