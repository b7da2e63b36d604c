"""Where systems are timed: ours by the commands that users run, and the peers by `alone.py`."""

import json
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from shelftalk.common.progress import tell
from shelftalk.data.dataset import Dataset
from shelftalk.data.snapshot import take_snapshot
from shelftalk.data.split import Split
from shelftalk.registry.client import Registry
from shelftalk.registry.tracking import Tracker
from shelftalk.registry.version import MODEL_FOLDER
from shelftalk.storage.workspace import Workspace
from shelftalk.text.lexicon import default_lexicon
from tests.benchmarks.large_catalog import measure
from tests.helpers import read_csv, write_csv

PLAIN = ("env", "SHELFTALK_PLAIN=1")


@dataclass
class Result:
    name: str
    items: int
    seconds: float
    gigabytes: float
    latencies: list[float] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # for the test file
    quality: dict[str, float] = field(default_factory=dict)

    @property
    def rate(self):
        return self.items / self.seconds

    def score(self, task, test, output):
        self.titles = [row[task.label] for row in read_csv(output)]
        scores = task.score_titles(test, self.titles, default_lexicon())
        self.quality = {name: float(np.nanmean(values)) for name, values in scores.items()}


@dataclass
class Track:
    scratch: Path

    def file(self, name, rows):
        return write_csv(self.scratch / f"{name}.csv", rows)

    @property
    def output(self):
        return self.scratch / "output.csv"

    @property
    def workspace(self):
        return Workspace.at(self.scratch / "workspace")

    def register(self, task, name, folder, labels):
        """Gives the number of the version. `labels` is a file that it was trained on, which a refresh looks into."""
        snapshot = take_snapshot(read_csv(labels), Split(), self.workspace.snapshots, task.table)
        tracker = Tracker(self.workspace)
        saved = shutil.copytree(folder, self.scratch / folder.name / MODEL_FOLDER, dirs_exist_ok=True)
        with tracker.start(name) as run:
            return Registry(tracker, task).register(run, saved, name, folder.name, Dataset(str(snapshot.path))).number

    def make_champion(self, task, version):
        Registry(Tracker(self.workspace), task).set_champion(version, "override")

    def command(self, *words, prefix=()):
        """Seconds from start to exit, and peak memory."""
        workspace = ("--workspace", self.workspace.root)
        return measure([*prefix, sys.executable, "-m", "shelftalk_flows", *words, *workspace])[:2]

    def generate(self, task, model, source, prefix=()):
        tell(f"{model} on {source.name} {' '.join(prefix)}")
        return self.command("generate", task.name, source, "-o", self.output, "--model", model, prefix=prefix)

    def alone(self, *words, prefix=()):
        """What it prints, and peak memory."""
        tell(f"{words[0]} {' '.join(prefix)}")
        _, gigabytes, printed = measure([*prefix, sys.executable, "-m", "tests.benchmarks.speed.alone", *words])
        return json.loads(printed), gigabytes
