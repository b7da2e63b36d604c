"""A rehearsal of the `paper` profile: each network at its full size takes a step, is stopped, goes on, and decodes.

python -m tests.benchmarks.paper_size [--set hardware.precision=bf16-mixed ...]

It runs the real `train voice` on a part of the bundled sample, in a temporary workspace.
"""

import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from shelftalk.data.rows import SAMPLE
from shelftalk.nn.training.checkpoint import Checkpoint
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main as shelftalk
from tests.helpers import read_csv, write_csv

NETWORKS = [name for name in VOICE.systems if name not in VOICE.untrained]
# A system that needs a stopped stage starts one run later, is stopped in its turn, and ends in the third.
RUNS = 3


def main():
    sample, save, saved_steps = read_csv(SAMPLE), Checkpoint.save, []

    def save_and_stop(checkpoint, path):
        save(checkpoint, path)
        saved_steps.append(checkpoint.step)
        if checkpoint.step == 1:
            raise RuntimeError("stopped on purpose")

    with tempfile.TemporaryDirectory() as folder, patch.object(Checkpoint, "save", save_and_stop):
        command = ["train", "voice", "--config", "paper", "--workspace", folder, "--set", "refuse_collapsed=false"]
        for flag, rows in (("data", sample[:600]), ("val", sample[-4:])):
            command += [f"--{flag}", str(write_csv(Path(folder, f"{flag}.csv"), rows))]
        for stage in ("pretraining", *(f"systems.{name}.training" for name in NETWORKS)):
            command += ["--set", f"{stage}.steps=2", "--set", f"{stage}.validate_every=1"]
        codes = [shelftalk([*command, *sys.argv[1:]]) for _ in range(RUNS)]
    stages = len(NETWORKS) + 1
    assert codes[-1] == 0 and sorted(saved_steps) == [1] * stages + [2] * stages, (codes, saved_steps)
    print(f"Pretraining and {len(NETWORKS)} systems were stopped, went on from their checkpoints, and finished.")


if __name__ == "__main__":
    main()
