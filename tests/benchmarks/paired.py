"""By how much one voice model's ROUGE-L exceeds another's on the same titles, with a paired 95% interval.

python -m tests.benchmarks.paired FIRST SECOND [--side val] [--workspace DIR]

It reads the titles that `train` logged for the two versions, which are given by their numbers.
"""

import argparse

import pandas as pd

from shelftalk.lifecycle.loading.references import find_version
from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import Tracker
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.metrics.rouge import Rouge
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.evaluation.intervals import estimate


def logged_titles(tracker, version, side):
    file = tracker.client.download_artifacts(version.run_id, f"{side}_titles.json")
    return pd.read_json(file, orient="split", dtype=False).set_index("id")


def rouge_l(titles, column):
    scores = Rouge().compute(predictions=list(titles[column]), references=list(titles["reference"]), per_title=True)
    return pd.Series(scores["rougeL"], titles.index)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("versions", nargs=2, type=int)
    parser.add_argument("--side", choices=("val", "test"), default="test")
    parser.add_argument("--workspace")
    arguments = parser.parse_args()
    tracker = Tracker(Workspace.at(arguments.workspace))
    registry = Registry(tracker, VOICE)
    versions = [find_version(VOICE, str(number), registry.read()) for number in arguments.versions]
    tables = [logged_titles(tracker, version, arguments.side) for version in versions]
    print(" less ".join(version.name for version in versions))
    for name, column in (("raw", "raw_output"), ("as served", "output")):
        first, second = rouge_l(tables[0], column).align(rouge_l(tables[1], column), join="inner")
        gaps = first - second
        mean, low, high = estimate(list(gaps))
        means = f"{first.mean():.4f} - {second.mean():.4f}"
        print(f"{name}: {means} = {mean:+.4f} ({low:+.4f} to {high:+.4f}), on {len(gaps):,} titles")


if __name__ == "__main__":
    main()
