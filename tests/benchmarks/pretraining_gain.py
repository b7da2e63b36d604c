"""Does `ebert-pointer` gain on shops that its labels do not cover, if it first learns from other text?

Each way is trained with none, 500 and all of the labels, and compared with the plain encoder at the same seeds.
Finished trainings in --out are reused, so several processes can share the work, each with its own --ways.
"""

import argparse
import json
import random
from functools import cache
from pathlib import Path

import numpy as np

from shelftalk.core.model import Model
from shelftalk.data.bundled import bundled_products
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon
from shelftalk_flows.config import load_config
from tests.benchmarks.soundness import FAULTS_HELP, are_sound
from tests.benchmarks.speed.trainings import read_examples
from tests.helpers import groups, job

POINTER = "ebert-pointer"
PLAIN = "plain"
TAUGHT = "taught"  # the labels of --val stand in for a teacher's, so it is scored on --test alone
COUNTS = {"0": 0, "500": 500, "all": None}
SIDES = ("val", "test")
METRICS = ("sound", "rougeL")
RESAMPLES = 2_000


@cache
def examples(path):
    return read_examples(VOICE, path)


def labels_of(way, count, seed, arguments):
    pool = examples(arguments.train)
    drawn = random.Random(seed).sample(pool, len(pool))[: COUNTS[count]]
    return drawn + examples(arguments.val) if way == TAUGHT else drawn


def train(labels, encoder, seed, config):
    settings = config.system_settings(VOICE, POINTER).model_copy(update={"student": None})  # it would only imitate
    bundled = bundled_products(groups(labels))
    training = job(labels, encoder, seed, config.hardware.precision, bundled.train, bundled.val)
    system = VOICE.system(POINTER).fit(training, settings)
    return Model(VOICE, POINTER, system, settings, training.lexicon)


def score(model, references, faults):
    """Each title's scores."""
    rows = examples(references)
    titles = [title.text for title in model.serve([VOICE.item_kind.without_labels(row) for row in rows])]
    return {
        "sound": are_sound(faults, references, [row["id"] for row in rows], titles),
        "rougeL": list(VOICE.score_titles(rows, titles, default_lexicon())["rougeL"]),
    }


def train_and_score(way, count, seed, arguments):
    file = arguments.out / f"{way}-{count}-seed{seed}.json"
    if not file.exists():
        config = load_config(arguments.config)
        encoder = dict(arguments.encoder).get(way, config.encoder)
        model = train(labels_of(way, count, seed, arguments), encoder, seed, config)
        scores = {side: score(model, getattr(arguments, side), arguments.faults) for side in SIDES}
        file.write_text(json.dumps(scores))
    return json.loads(file.read_text())


def paired_interval(differences):
    """Of a table with a row for each seed and a column for each title. Both are resampled, as both are chance."""
    rng = np.random.default_rng(0)
    seeds, titles = differences.shape
    means = []
    for _ in range(RESAMPLES):
        drawn = np.ix_(rng.integers(seeds, size=seeds), rng.integers(titles, size=titles))
        means.append(differences[drawn].mean())
    return np.quantile(means, [0.025, 0.975])


def describe(runs, plain_runs, side, metric):
    values, plain = (np.array([run[side][metric] for run in each], dtype=float) for each in (runs, plain_runs))
    if runs is plain_runs:
        return f"{metric} {values.mean():.3f}"
    low, high = paired_interval(values - plain)
    return f"{metric} {values.mean() - plain.mean():+.3f} ({low:+.3f} to {high:+.3f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, required=True)
    parser.add_argument("--val", type=Path, required=True, help="of other shops")
    parser.add_argument("--test", type=Path, required=True, help="of the shops of --val")
    parser.add_argument("--faults", required=True, help=FAULTS_HELP)
    parser.add_argument("--encoder", nargs=2, action="append", default=[], metavar=("WAY", "FOLDER"))
    parser.add_argument("--ways", nargs="+", help=f"{PLAIN}, {TAUGHT} and those of --encoder; all by default")
    parser.add_argument("--labels", nargs="+", choices=COUNTS, default=list(COUNTS))
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--config", default="quick")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)

    results = {}
    for way in arguments.ways or [PLAIN, *dict(arguments.encoder), TAUGHT]:
        for count in arguments.labels:
            results[way, count] = [train_and_score(way, count, seed, arguments) for seed in range(arguments.seeds)]
    for side in SIDES:
        for (way, count), runs in results.items():
            if (PLAIN, count) in results and (way, side) != (TAUGHT, "val"):
                described = [describe(runs, results[PLAIN, count], side, metric) for metric in METRICS]
                print(f"{side:5}{way:14}{count:>4} labels", *described, sep="  ")


if __name__ == "__main__":
    main()
