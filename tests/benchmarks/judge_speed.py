"""`ebert-judge` on its fast path and in plain torch: the speed on one core, and the scores on labelled listings.

python -m tests.benchmarks.judge_speed LISTINGS.csv [--model REF] [--workspace DIR] [--turns N]
"""

import argparse
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, median
from typing import NamedTuple

import shelftalk
from shelftalk.data.read import Source
from shelftalk.data.rows import LISTINGS
from shelftalk.data.settings import FileSettings

PATHS = {"plain": "1", "fast": ""}  # and their values of SHELFTALK_PLAIN


class Turn(NamedTuple):
    start_up: float  # CPU seconds, to start Python and load the model
    rate: float  # listings a CPU second, from rows to output rows
    outputs: list


def judge(rows, reference, workspace):
    model = shelftalk.load("quality", reference, workspace=workspace)
    loaded = time.process_time()
    outputs = model.predict(rows)
    return Turn(loaded, len(rows) / (time.process_time() - loaded), outputs)


def in_a_new_process(path, *arguments):
    """So that no turn gains from another's imports and caches."""
    os.environ.update(SHELFTALK_PLAIN=PATHS[path], OMP_NUM_THREADS="1")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(judge, *arguments).result()


def scores(rows, outputs):
    from sklearn.metrics import matthews_corrcoef  # here, or each new process would count it as start-up

    labelled = [(int(row["good"]), output) for row, output in zip(rows, outputs, strict=True) if row["good"]]
    if not labelled:
        return "no labels"
    mcc = matthews_corrcoef([label for label, _ in labelled], [output["good"] for _, output in labelled])
    brier = fmean((label - output["confidence"]) ** 2 for label, output in labelled)
    return f"MCC {100 * mcc:.2f}, Brier {brier:.4f}"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--model", default="ebert-judge")
    parser.add_argument("--workspace")
    parser.add_argument("--turns", type=int, default=3)
    arguments = parser.parse_args()
    rows = list(Source(arguments.file, FileSettings(), table=LISTINGS))

    turns = {path: [] for path in PATHS}
    for _ in range(arguments.turns):
        for path in PATHS:
            turns[path].append(in_a_new_process(path, rows, arguments.model, arguments.workspace))

    rates = {path: median(turn.rate for turn in turns[path]) for path in PATHS}
    outputs = {path: turns[path][0].outputs for path in PATHS}
    for path in PATHS:
        start_up = median(turn.start_up for turn in turns[path])
        print(f"{path}: {rates[path]:,.0f} a CPU second, start-up {start_up:.1f} s, {scores(rows, outputs[path])}")
    changed = sum(plain["good"] != fast["good"] for plain, fast in zip(outputs["plain"], outputs["fast"], strict=True))
    print(f"{rates['fast'] / rates['plain']:.1f} times as fast, and {changed} of {len(rows):,} verdicts differ")


if __name__ == "__main__":
    main()
