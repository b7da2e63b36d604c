"""A model's shards on this machine's cores, a process for each. Threads would wait for each other in the text code."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, closing, nullcontext
from functools import cache, partial
from pathlib import Path

import psutil

from shelftalk.common.errors import InputError
from shelftalk.common.futures import Future
from shelftalk.core.model import Model, Results
from shelftalk.data.rows import Row
from shelftalk.inference.executors import Executor, LocalExecutor
from shelftalk.inference.garbage import OBJECTS_BETWEEN_COLLECTIONS
from shelftalk.registry.exported import ExportedModel
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import Lexicon

_ROWS_WORTH_A_PROCESS = 4_096
_MOST_BY_DEFAULT = 8  # each holds the model
_SHARDS_FOR_EACH_PROCESS = 2  # so that none idles while its last is fetched
_loaders: list[Callable[[], Model]] = []  # a process's own, and only one


class ProcessExecutor(Executor):
    """Its processes start when they are first given work."""

    def __init__(self, model: Model, count: int) -> None:
        self._count = count
        how_to_load = (model.folder, model.export_digest, model.task.name, model.system_name, model.lexicon)
        self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, how_to_load)

    def submit(self, items: Sequence[Row]) -> Future[Results]:
        return self._pool.submit(_serve, items)

    def queue_length(self) -> int:
        return _SHARDS_FOR_EACH_PROCESS * self._count

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def on_the_cores(model: Model, rows: int, processes: int | None) -> AbstractContextManager[Executor]:
    """As many processes as the rows are worth, which may be this one alone."""
    count = min(processes or _default(), rows // _ROWS_WORTH_A_PROCESS)
    return closing(ProcessExecutor(model, count)) if count > 1 else nullcontext(LocalExecutor(model))


def _default() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else psutil.cpu_count()
    return min(allowed or 1, _MOST_BY_DEFAULT)


def _start(folder: Path | None, export_digest: str, task: str, system: str, lexicon: Lexicon) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command answers Ctrl-C
    threading.Thread(target=_end_with_the_command, daemon=True).start()
    # It loads with the first shard, from where an error reaches the command.
    _loaders.append(cache(partial(_load, folder, export_digest, task, system, lexicon)))


def _load(folder: Path | None, export_digest: str, task: str, system: str, lexicon: Lexicon) -> Model:
    if folder is None:
        return Model.untrained(TASKS[task], system, lexicon)
    if not folder.exists():
        raise InputError(f"the model in {folder} was deleted while it was in use")
    if not export_digest:
        return Model.load(folder, TASKS, probe=False)
    exported = ExportedModel.open(folder.parent)
    if exported.digest != export_digest:
        raise InputError(f"the export in {exported.folder} was replaced while it was in use: run the command again")
    return exported.load(probe=False)


def _end_with_the_command() -> None:
    """Even if it is killed outright."""
    if command := multiprocessing.parent_process():
        command.join()
        os._exit(1)


def _serve(items: Sequence[Row]) -> Results:
    return _loaders[0]().serve(items)
