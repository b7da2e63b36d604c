"""A task's systems side by side, with the figures that their paper reports on its own, private data."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from shelftalk.system import Task

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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

    main, places = task.main_metric, pd.Series(range(len(table)))
    figure = Figure(figsize=(7, 1.2 + 0.45 * len(table)))
    axes = figure.subplots()
    for name, label, shift, color in ((main, "as served", -0.1, "C0"), (f"raw_{main}", "raw", 0.1, "C1")):
        if name in table:
            axes.hlines(places + shift, table[f"{name}_low"], table[f"{name}_high"], color)
            axes.plot(table[name], places + shift, "o", color=color, label=label)
    axes.plot(table[f"paper_{main}"], places, "x", color="grey", label="the paper, on its own data")
    axes.set_yticks(places, list(table["system"]))
    axes.set(xlabel=f"{main} on {side}, with 95% intervals", ylim=(len(table) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure
