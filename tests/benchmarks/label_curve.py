"""What labels are worth: trains `ebert-pointer` on a few, picked as `shelftalk label` does or at random.

The labels of --train stand in for a teacher's. Finished trainings in --out are reused.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import mean

from matplotlib.figure import Figure

import shelftalk
from shelftalk.data.split import Split, group
from shelftalk.lifecycle.teaching.picking import pick_items
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import read_csv, write_csv

COUNTS = (100, 300, 1_000)
WAYS = ("picked", "random")
METRICS = {"sound": "sound", "rougeL": "ROUGE-L"}
HELD_OUT = Split(val=0, test=0.15)  # of --train, to score on the shops that the labels are from
SHOPS_COLUMNS = ("id", *VOICE.inputs)


def choose(way, pool, count, seed, out):
    if way == "random":
        return random.Random(seed).sample(pool, len(pool))[:count]
    rules = shelftalk.load("voice", "rules", workspace=out / "empty")
    return pick_items(VOICE, pool, rules, count, seed)


def run_shelftalk(folder, *words):
    with (folder / "log.txt").open("a") as log:
        command = [sys.executable, "-m", "shelftalk_flows", *words, "--workspace", folder / "workspace"]
        subprocess.run(command, stdout=log, stderr=log, check=True)


def train_and_score(folder, rows, seed, references, arguments):
    """The scores on each file of references."""
    if not (folder / "trained").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_csv(folder / "labels.csv", rows)
        settings = ["--config", arguments.config, "--set", f"seed={seed}"]
        run_shelftalk(folder, "train", "voice", "--data", folder / "labels.csv", "--system", "ebert-pointer", *settings)
        (folder / "trained").touch()
    scores = {}
    for name, file in references.items():
        titles = folder / f"{name}.csv"
        if not titles.exists():
            run_shelftalk(folder, "generate", "voice", file, "-o", titles, "--model", "challenger", "--set=processes=1")
        printed = subprocess.check_output([*shlex.split(arguments.scorer), file, titles])
        scores[name] = {metric: json.loads(printed)[metric] for metric in METRICS}
    print(folder.name, scores, flush=True)
    return scores


def plot(results, names, file):
    figure = Figure(figsize=(9, 6), layout="constrained")
    for name, axes in zip(names, figure.subplots(len(names), len(METRICS)), strict=True):
        for metric, axis in zip(METRICS, axes, strict=True):
            values = {key: [scores[name][metric] for scores in runs] for key, runs in results.items()}
            _plot_one(axis, values)
            axis.set(title=f"{METRICS[metric]}, {name} shops", xlabel="labels")
    lines, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(lines, labels, title="Lines are means; dots are seeds", loc="outside lower center", ncols=3)
    figure.savefig(file, dpi=90)


def _plot_one(axis, values):
    axis.axhline(mean(values["none", 0]), color="gray", linestyle=":", label="no labels")
    for way, marker in zip(WAYS, "os", strict=True):
        [line] = axis.plot(COUNTS, [mean(values[way, count]) for count in COUNTS], marker=marker, label=way)
        for count in COUNTS:
            axis.scatter([count] * len(values[way, count]), values[way, count], s=8, color=line.get_color())
    axis.set_xscale("log")
    axis.set_xticks(COUNTS, [f"{count:,}" for count in COUNTS])
    axis.minorticks_off()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, required=True)
    parser.add_argument("--test", type=Path, required=True, help="of other shops")
    parser.add_argument("--scorer", required=True, help="takes references and titles, and prints JSON with `sound`")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--config", default="quick")
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()

    rows = read_csv(arguments.train)
    pool = [row for row in rows if HELD_OUT.side(group(row)) == "train"]
    arguments.out.mkdir(parents=True, exist_ok=True)
    references = {"same": arguments.out / "held-out.csv", "other": arguments.test}
    write_csv(references["same"], [row for row in rows if HELD_OUT.side(group(row)) == "test"])

    results = {}
    for seed in range(arguments.seeds):
        for way, count in [("none", 0), *((way, count) for count in COUNTS for way in WAYS)]:
            if count:
                chosen = choose(way, pool, count, seed, arguments.out)
                data = [{column: row[column] for column in (*SHOPS_COLUMNS, VOICE.label)} for row in chosen]
            else:
                data = [{column: row[column] for column in SHOPS_COLUMNS} for row in pool]
            scores = train_and_score(arguments.out / f"{way}-{count}-seed{seed}", data, seed, references, arguments)
            results.setdefault((way, count), []).append(scores)

    for (way, count), runs in results.items():
        means = [f"{name} {key} {mean(run[name][key] for run in runs):.3f}" for name in references for key in METRICS]
        print(f"{way:7}{count:5}", *means, sep="  ")
    plot(results, list(references), arguments.out / "label-curve.png")


if __name__ == "__main__":
    main()
