"""Commands that are killed, or that run out of room."""

import errno
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.tasks.voice.systems.rules.system import Rules
from shelftalk_flows.cli import main
from tests.helpers import PATIENCE, write_csv

KILLED_AFTER_ONE_SHARD = """
import os, signal, sys
from shelftalk.inference.title_cache import TitleCache
from shelftalk_flows.cli import main

add = TitleCache.add

def add_and_die(cache, titles):
    add(cache, titles)
    os.kill(os.getpid(), signal.SIGKILL)

TitleCache.add = add_and_die
main(sys.argv[1:])
"""


@pytest.fixture
def generate(tmp_path):
    rows = [{"id": n, "title": f"Acme Tea {n} oz"} for n in range(2, ROWS_AT_ONCE + 50)]
    catalog, workspace = write_csv(tmp_path / "catalog.csv", rows), tmp_path / "none"
    return ["generate", "voice", str(catalog), "--model", "rules", "--workspace", str(workspace), "-o"]


def test_generate_goes_on_after_it_is_killed(generate, tmp_path, monkeypatch):
    out = tmp_path / "out" / "titles.csv"
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER_ONE_SHARD, *generate, out])
    assert killed.returncode == -signal.SIGKILL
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
        "server = subprocess.Popen(['sleep', '900']); line = tether(server.pid); print(server.pid, flush=True)\n"
        "time.sleep(900)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as command:
        server = psutil.Process(int(command.stdout.readline()))
        time.sleep(0.2)
        assert server.status() != psutil.STATUS_ZOMBIE
        command.send_signal(signal.SIGKILL)
        command.communicate(timeout=PATIENCE)  # which ends only when the server has let go of the pipe too
