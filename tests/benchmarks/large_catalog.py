"""The time and memory of `refresh` by `rules`, on synthetic catalogs in which no two titles are alike.

python -m tests.benchmarks.large_catalog [ROWS ...]

Each catalog is refreshed once from nothing, and again after one product in a hundred has changed.
"""

import csv
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from shelftalk.data.rows import SAMPLE
from tests.helpers import read_csv

COLUMNS = ("id", "title", "brand", "container", "size", "category", "description")


def write_catalog(path, count, changed=False):
    sample, rng = read_csv(SAMPLE), random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        for at in range(count):
            row, code = rng.choice(sample), "".join(chr(ord("k") + int(digit)) for digit in str(at))
            title = f"{row['title']} {code.title()}{' Deluxe' * (changed and at % 100 == 0)}"
            writer.writerow(row | {"id": f"{at:08}", "title": title, "description": f"{code}. {row['description']}"})


def measure(command):
    """Seconds, and the peak of the resident memory of the command and its servers together, in GB."""
    started, peak = time.monotonic(), 0
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
        assert process.returncode == 0
        return time.monotonic() - started, peak / 1e9, process.stdout.read()


def cpu_of_ended_commands():
    """Seconds, with their servers. Other work on the machine changes this far less than it does the clock's time."""
    times = os.times()
    return times.children_user + times.children_system


def refresh_twice(count, folder, workspace):
    """With the workspace's champion, or else with `rules`."""
    catalog = folder / "refreshed.csv"
    command = [sys.executable, "-m", "shelftalk_flows", "refresh", "--catalog", catalog, "-o", folder / "out"]
    times = []
    for name, computed in (("first", count), ("1% changed", len(range(0, count, 100)))):
        write_catalog(catalog, count, changed=name != "first")
        cpu_before = cpu_of_ended_commands()
        seconds, peak, report = measure([*command, "--workspace", workspace])
        assert f"Titles computed: {computed:,}\n" in report and f"Output: {count:,} rows" in report, report
        model = re.search(r"Model: ([\w-]+)", report)[1]
        size = catalog.stat().st_size / 1e6
        cost = f"{seconds:.0f} s, {cpu_of_ended_commands() - cpu_before:.0f} s of CPU, {peak:.2f} GB"
        print(f"`refresh` of {count:,} rows ({size:,.0f} MB) by `{model}`, {name}: {cost}", flush=True)
        times.append(seconds)
    print(f"The second takes {times[1] / times[0]:.2f} of the first.", flush=True)


def main():
    for count in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as folder:
            refresh_twice(count, Path(folder), Path(folder, "workspace"))


if __name__ == "__main__":
    main()
