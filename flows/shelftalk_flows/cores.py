"""A model's shards on this machine's cores, a process for each. Threads would wait for each other in the text code."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil

from shelftalk.crew import Crew, Served
from shelftalk.model import Model
from shelftalk.system import Row
from shelftalk.tasks import TASKS
from shelftalk.text.lexicon import Lexicon

_ROWS_WORTH_A_PROCESS = 4_096
_MOST_BY_DEFAULT = 8  # each holds the model
_loaded: list[Model] = []


@contextmanager
def on_the_cores(model: Model, rows: int, processes: int | None) -> Iterator[Crew | None]:
    """None where one process does as well."""
    count = min(processes or _default(), rows // _ROWS_WORTH_A_PROCESS)
    if count < 2:
        yield None
        return
    how = (model.folder, model.task.name, model.system_name, model.lexicon)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, how)

    def begin(shard: Sequence[Row]) -> Callable[[], Served]:
        return pool.submit(_serve, shard).result if shard else list

    try:
        yield Crew(begin, lambda: 2 * count)
    finally:
        pool.shutdown(cancel_futures=True)


def _default() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else psutil.cpu_count()
    return min(allowed or 1, _MOST_BY_DEFAULT)


def _start(folder: Path | None, task: str, system: str, lexicon: Lexicon) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    gc.set_threshold(50_000)  # a shard holds that many small objects, and none in a cycle
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command answers Ctrl-C
    threading.Thread(target=_end_with_the_command, daemon=True).start()
    _loaded.append(Model.load(folder, TASKS, probe=False) if folder else Model.untrained(TASKS[task], system, lexicon))


def _end_with_the_command() -> None:
    """Even if it is killed outright."""
    if command := multiprocessing.parent_process():
        command.join()
        os._exit(1)


def _serve(rows: Sequence[Row]) -> Served:
    return _loaded[0].serve(rows)
