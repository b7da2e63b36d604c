"""Commands that are killed, or that run out of room."""

import errno
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from shelftalk.tasks.voice.systems.rules.system import Rules
from shelftalk_flows.cli import main
from tests.helpers import wait_for, write_csv


@pytest.fixture
def generate(tmp_path, sample):
    rows = [row | {"id": f"{n}-{row['id']}", "size": f"{n} oz"} for n in (1, 2) for row in sample]
    catalog, workspace = write_csv(tmp_path / "catalog.csv", rows), tmp_path / "none"
    return ["generate", "voice", str(catalog), "--model", "rules", "--workspace", str(workspace), "-o"]


def test_generate_goes_on_after_it_is_killed(generate, tmp_path, monkeypatch):
    out = tmp_path / "out" / "titles.csv"
    with subprocess.Popen([sys.executable, "-m", "shelftalk_flows", *generate, out]) as process:
        wait_for(lambda: list(tmp_path.glob("out/*.unfinished/*/*.tsv")), pause=0.01)
        process.kill()
    assert not out.exists()

    counts, predict = [], Rules.predict
    monkeypatch.setattr(Rules, "predict", lambda self, rows: [counts.append(len(rows)), predict(self, rows)][1])
    assert main([*generate, str(out)]) == 0
    resumed = sum(counts)
    assert main([*generate, str(tmp_path / "whole.csv")]) == 0
    assert 0 < resumed < sum(counts) - resumed
    assert out.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert list(out.parent.iterdir()) == [out]


def test_a_full_disk_is_named_and_leaves_the_old_output(generate, tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (out := tmp_path / "titles.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    assert main([*generate, str(out)]) == 1
    assert "the disk is full" in capsys.readouterr().err
    assert out.read_text() == "old" and not list(tmp_path.rglob("*.partial"))


def test_a_tethered_server_ends_when_its_command_is_killed():
    script = (
        "import subprocess, time; from shelftalk_flows.runtime.tether import tether\n"
        "server = subprocess.Popen(['sleep', '60']); line = tether(server.pid); print(server.pid, flush=True)\n"
        "time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as command:
        server = psutil.Process(int(command.stdout.readline()))
        time.sleep(0.2)
        assert server.status() != psutil.STATUS_ZOMBIE
        command.send_signal(signal.SIGKILL)
        started = time.monotonic()
        command.stdout.read()  # which ends only when the server has let go of the pipe too
    assert time.monotonic() - started < 10
