"""Fine-tunes flan-t5-small on voice labels, and writes its titles for `shelftalk evaluate --predictions`."""

import argparse
from dataclasses import replace
from pathlib import Path

from shelftalk.tasks.voice.task import VOICE
from tests.benchmarks.speed import flan
from tests.benchmarks.speed.peers import flan_in_transformers
from tests.benchmarks.speed.trainings import read_examples
from tests.helpers import job, read_csv, write_csv


def read_all(paths):
    return [row for path in paths for row in read_examples(VOICE, path)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", nargs="+", type=Path, required=True)
    parser.add_argument("--val", nargs="+", type=Path, required=True)
    parser.add_argument("--write", nargs="+", type=Path, required=True, help="files to write titles for")
    parser.add_argument("--out", type=Path, required=True, help="for the titles and the model, which is reused")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--precision", default="32-true")
    arguments = parser.parse_args()

    if not (arguments.out / "transformers").exists():
        training = job(read_all(arguments.train), encoder="", precision=arguments.precision)
        training = replace(training, val=read_all(arguments.val))
        flan.train(training, arguments.epochs, arguments.out)
        print("validation losses:", training.logger["val_loss"])
    write = flan_in_transformers(arguments.out)
    for path in arguments.write:
        rows = read_csv(path)
        titles = [{"id": row["id"], "voice_title": title} for row, title in zip(rows, write(rows), strict=True)]
        write_csv(arguments.out / f"{path.parent.name}-{path.stem}.csv", titles)


if __name__ == "__main__":
    main()
