"""Kills real commands in the middle of their work, runs them again, and checks that the result is whole.

python -m tests.benchmarks.kills

The tests stop the same stages by exceptions. This uses SIGKILL, and so pays for Prefect's start every time.
"""

import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil

from shelftalk.data.listings.synthetic import synthetic_listings
from shelftalk.data.rows import SAMPLE
from shelftalk.data.snapshot import read_snapshot
from tests.benchmarks.large_catalog import write_catalog
from tests.helpers import read_csv, wait_for, write_csv

ROWS = 20_000


def start(workspace, words):
    command = [sys.executable, "-m", "shelftalk_flows", *map(str, words), "--config", "smoke", "--workspace", workspace]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def finish(process):
    printed = process.communicate()[0]
    assert process.returncode == 0, printed
    return printed


def kill_and_repeat(workspace, sign, words, count=1, find=Path.glob):
    """It is killed once `find` gives `count` things for `sign`. Returns what the second run printed."""
    with start(workspace, words) as process:
        wait_for(lambda: len(list(find(workspace, sign))) >= count, pause=0.02)
        servers = process.children(recursive=True)
        assert process.poll() is None, "it ended before it could be killed"
        process.kill()
    assert not psutil.wait_procs(servers, timeout=30)[1], "a server outlived its command"
    printed = finish(start(workspace, words))
    check_whole(workspace)
    print(f"{words[0]}, killed at {sign}: whole", flush=True)
    return printed


def trials(workspace, _=None):
    if not (workspace / "optuna.db").exists():
        return []
    with closing(sqlite3.connect(workspace / "optuna.db")) as database:
        return database.execute("SELECT * FROM trials").fetchall()


def check_whole(workspace):
    assert not list(workspace.rglob("*.partial"))
    with closing(sqlite3.connect(workspace / "mlflow.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, workspace, sample = Path(name), Path(name, "workspace"), read_csv(SAMPLE)
        write_catalog(large := folder / "large.csv", ROWS)
        small = write_csv(folder / "small.csv", sample[:200])
        listings = write_csv(folder / "listings.csv", synthetic_listings(sample, 100, seed=0))

        kill_and_repeat(workspace, "*.partial", ["ingest", small])  # as MLflow's store is being created
        printed = kill_and_repeat(workspace, "snapshots/*.partial", ["ingest", large])
        assert len(read_snapshot(printed.partition("Snapshot: ")[2].strip())) == ROWS

        steps = ["--set", "systems.ptrnet.training={steps: 200, validate_every: 20}"]
        train = ["train", "voice", "--data", small, "--system", "ptrnet", *steps]
        assert "going on from the checkpoint" in kill_and_repeat(workspace, "checkpoints/*/*.safetensors", train)

        search = ["search", "--data", listings, "--system", "rf-bow", "--set", "systems.rf-bow.trials=12"]
        assert "the best of 12 trials" in kill_and_repeat(workspace, "trial 3", search, 3, trials)
        assert len(trials(workspace)) == 12

        refresh = ["refresh", "--catalog", large, "-o", workspace / "out"]
        assert f"computed: {ROWS:,}" not in kill_and_repeat(workspace, "refresh/titles/*/*.tsv", refresh, count=3)
        assert len(read_csv(workspace / "out" / "voice.csv")) == ROWS

        evaluate = ["evaluate", "voice", "--data", small, "--model", "ptrnet"]
        for process in [start(workspace, words) for words in (refresh, [*train, "--set", "seed=1"], evaluate)]:
            finish(process)
        check_whole(workspace)
        print("refresh, train and evaluate at once: whole")


if __name__ == "__main__":
    main()
