"""Runs one system in a process of its own, so that its memory and threads are its own. Prints JSON."""

import json
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

from shelftalk.core.model import Model
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import default_lexicon
from tests.benchmarks.speed import peers
from tests.helpers import read_csv, write_csv

_MOST_TITLES, _FEWEST_TITLES, _ENOUGH_SECONDS = 1_000, 20, 25


def latencies(write, rows):
    write(rows[-1:])
    seconds = []
    for row in rows[:_MOST_TITLES]:
        started = time.perf_counter()
        write([row])
        seconds.append(time.perf_counter() - started)
        if sum(seconds) > _ENOUGH_SECONDS and len(seconds) >= _FEWEST_TITLES:
            break
    return seconds


def file_to_file(write, source, output):
    started = time.perf_counter()
    write_csv(output, [{"voice_title": title} for title in write(read_csv(source))])
    return time.perf_counter() - started


def main():
    parser = ArgumentParser()
    parser.add_argument("system", nargs="+", help="ours, rules or a function of peers.py; then its arguments")
    parser.add_argument("--one-by-one", type=Path)
    parser.add_argument("--files", nargs=2, type=Path, action="append", default=[])
    arguments = parser.parse_args()
    name, folder, *others = arguments.system
    if name == "rules":
        write = Model.untrained(TASKS["voice"], name, default_lexicon()).predict
    elif name == "ours":
        write = Model.load(Path(folder), TASKS).predict
    else:
        write = getattr(peers, name)(Path(folder), *others)
    found = {"latencies": latencies(write, read_csv(arguments.one_by_one)) if arguments.one_by_one else []}
    json.dump(found | {"seconds": [file_to_file(write, *pair) for pair in arguments.files]}, sys.stdout)


if __name__ == "__main__":
    main()
