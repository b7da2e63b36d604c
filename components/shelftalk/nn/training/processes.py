"""Training on several devices. This process is the first, and alone logs and saves; helpers run the same work.

Lightning would start its helpers by running the whole command again, with its flow and its MLflow runs.
"""

import contextlib
import io
import logging
import multiprocessing
import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

import lightning
import torch
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from lightning.fabric.utilities.exceptions import MisconfigurationException
from torch import distributed

from shelftalk.common.errors import InputError
from shelftalk.common.progress import NoLogger
from shelftalk.nn.settings import Hardware
from shelftalk.nn.training.memory import release_memory
from shelftalk.nn.training.setup import TrainingSetup

Result = TypeVar("Result")
AnySetup = TypeVar("AnySetup", bound=TrainingSetup)
_PATIENCE = timedelta(minutes=10)  # with a process that does not answer
_SECONDS_TO_FAIL = 5


def place() -> tuple[int, int]:
    """This process's rank, and how many there are."""
    return (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)


def in_processes(work: Callable[[AnySetup], Result], setup: AnySetup) -> Result:
    """Runs `work` once for each device, and returns this process's result."""
    release_memory()
    hardware = setup.hardware
    trainer = _trainer(**hardware.model_dump())
    count = trainer.num_devices
    if count == 1:
        return work(setup)
    if not hardware.strategy.startswith(("auto", "ddp_find")) and hardware.strategy != "ddp":
        raise InputError("setting hardware.strategy: use auto, ddp or ddp_find_unused_parameters_true")
    os.environ.setdefault("GLOO_SOCKET_IFNAME", socket.if_indextoname(1))  # loopback
    backend = "cpu:gloo,cuda:nccl" if trainer.strategy.root_device.type == "cuda" else "gloo"
    silent = partial(work, replace(setup, logger=NoLogger()))
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        meeting = Path(folder, "meeting").as_uri()
        helpers = [stack.enter_context(_helper(silent, backend, meeting, rank, count)) for rank in range(1, count)]
        try:
            return _take_part(partial(work, setup), backend, meeting, 0, count)
        except RuntimeError:
            # A lost connection says nothing. The helper that left knows the cause.
            for helper in helpers:
                with contextlib.suppress(EOFError):
                    if helper.poll(_SECONDS_TO_FAIL) and not isinstance(cause := helper.recv(), RuntimeError):
                        raise cause from None
            raise


def make_trainer(hardware: Hardware, **options: Any) -> lightning.Trainer:
    """Outside `in_processes`, as in a search's trials, it takes one device."""
    if distributed.is_initialized():
        return _trainer(**hardware.model_dump(), plugins=[_AlreadyStarted()], **options)
    several = _trainer(**hardware.model_dump()).num_devices > 1
    return _trainer(**hardware.model_dump() | {"strategy": "auto"} | ({"devices": 1} if several else {}), **options)


@contextlib.contextmanager
def _helper(work: Callable[[], object], backend: str, meeting: str, rank: int, count: int) -> Iterator[Connection]:
    """A process that has started, and the line on which it sends its error."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_help, args=(work, backend, meeting, rank, count, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        try:
            ours.recv()
        except EOFError:
            raise RuntimeError(f"training process {rank} could not start") from None
        yield ours
    finally:
        process.kill()  # it stores nothing
        process.join()


def _help(work: Callable[[], object], backend: str, meeting: str, rank: int, count: int, line: Connection) -> None:
    line.send("ready")
    # The first process tells the progress, and answers Ctrl-C.
    with contextlib.redirect_stderr(io.StringIO()), contextlib.suppress(KeyboardInterrupt):
        try:
            _take_part(work, backend, meeting, rank, count)
        except Exception as error:
            line.send(error)


def _take_part(work: Callable[[], Result], backend: str, meeting: str, rank: int, count: int) -> Result:
    threads = torch.get_num_threads()
    distributed.init_process_group(backend, meeting, _PATIENCE, count, rank)
    try:
        torch.set_num_threads(max(1, threads // count))
        return work()
    finally:
        torch.set_num_threads(threads)
        distributed.destroy_process_group()


class _AlreadyStarted(LightningEnvironment):
    @property
    def creates_processes_externally(self) -> bool:
        return True

    def local_rank(self) -> int:
        return place()[0]


def _fastest_precision(accelerator: str) -> str:
    """bf16 halves a step on a CPU that has instructions for it, and is slower on any other."""
    has_gpu = torch.cuda.is_available() or torch.backends.mps.is_available()
    on_cpu = accelerator == "cpu" or (accelerator == "auto" and not has_gpu)
    return "bf16-mixed" if on_cpu and torch.cpu.get_capabilities().get("avx512_bf16") else "32-true"


def _trainer(**options: Any) -> lightning.Trainer:
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    if options["precision"] == "auto":
        options["precision"] = _fastest_precision(options["accelerator"])
    try:
        return lightning.Trainer(
            **options, logger=False, enable_checkpointing=False, enable_progress_bar=False, enable_model_summary=False
        )
    except (ValueError, TypeError, MisconfigurationException) as error:
        raise InputError(f"setting hardware: {error}") from None
