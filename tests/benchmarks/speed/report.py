"""Results as a Markdown table and a plot."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter


def table(results, metrics):
    """The first result is the one that the others are compared with."""
    heads = ["System", "Items", "A second", "Ours is", "Timed alone", "Median ms", "99th percentile ms", "GB", *metrics]
    lines = [heads, ["---"] * len(heads)]
    for each in results:
        waits = [f"{1000 * wait:,.1f}" for wait in np.percentile(each.latencies, (50, 99))] if each.latencies else []
        speed = [f"{each.items:,}", f"{each.rate:,.1f}", f"{results[0].rate / each.rate:.1f}×"]
        quality = [f"{each.quality[name]:.4f}" if each.quality else "" for name in metrics]
        alone = [f"{len(each.latencies):,}", *waits] if waits else [""] * 3
        lines.append([each.name, *speed, *alone, f"{each.gigabytes:.2f}", *quality])
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)


def agreement(fast, plain):
    same = sum(one == other for one, other in zip(fast.titles, plain.titles, strict=True))
    print(f"\nThe fast and the plain path write the same title for {same:,} of {len(fast.titles):,}.", flush=True)


def plot(results, metric, path):
    """With a legend, since labels beside the points would run into each other."""
    axes = Figure(figsize=(8, 4), layout="constrained").subplots()
    for each, marker in zip(results, cycle("osD^vPX"), strict=False):
        style = {"label": each.name.replace("`", ""), "color": "tab:blue" if "`" in each.name else "tab:gray"}
        if each.quality:
            axes.scatter(each.rate, each.quality[metric], 60, marker=marker, **style)
        else:
            axes.axvline(each.rate, linestyle=":", **style)
    axes.set(xscale="log", xlabel="titles a second", ylabel=f"{metric}, on the test titles")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.margins(0.08, 0.1)
    axes.grid(alpha=0.3)
    axes.figure.legend(loc="outside lower center", ncols=2)
    axes.figure.savefig(path, dpi=110)
