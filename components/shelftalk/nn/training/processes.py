"""Training on several devices. This process has rank 0, and alone logs and saves. Workers run the same work.

Lightning would start its workers by running the whole command again, with its flow and its MLflow runs.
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
from typing import Any, NamedTuple, TypeVar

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
_TIMEOUT = timedelta(minutes=10)  # for a process that does not answer
_SECONDS_TO_REPORT = 5  # that a worker has to send its error
_LOOPBACK_INTERFACE = 1


class _ProcessGroup(NamedTuple):
    backend: str
    rendezvous: str  # the URI of a file, through which the processes find each other
    size: int


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def world_size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def in_processes(work: Callable[[AnySetup], Result], setup: AnySetup) -> Result:
    """Runs `work` once for each device, and returns this process's result."""
    release_memory()
    trainer = _trainer(**setup.hardware.model_dump())
    if trainer.num_devices == 1:
        return work(setup)
    strategy = setup.hardware.strategy
    if not strategy.startswith(("auto", "ddp_find")) and strategy != "ddp":
        raise InputError("setting hardware.strategy: use auto, ddp or ddp_find_unused_parameters_true")
    os.environ.setdefault("GLOO_SOCKET_IFNAME", socket.if_indextoname(_LOOPBACK_INTERFACE))
    backend = "cpu:gloo,cuda:nccl" if trainer.strategy.root_device.type == "cuda" else "gloo"
    silent_work = partial(work, replace(setup, logger=NoLogger()))
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        group = _ProcessGroup(backend, Path(folder, "rendezvous").as_uri(), trainer.num_devices)
        workers = [stack.enter_context(_start_worker(silent_work, group, number)) for number in range(1, group.size)]
        try:
            return _run_in_group(partial(work, setup), group, own_rank=0)
        except RuntimeError:
            # A lost connection says nothing. The worker that left knows the cause.
            if cause := _first_cause(workers):
                raise cause from None
            raise


def make_trainer(hardware: Hardware, **options: Any) -> lightning.Trainer:
    """Outside `in_processes`, as in a search's trials, it takes one device."""
    of_hardware = hardware.model_dump()
    if distributed.is_initialized():
        return _trainer(**of_hardware, plugins=[_AlreadyStarted()], **options)
    if _trainer(**of_hardware).num_devices > 1:
        of_hardware["devices"] = 1
    of_hardware["strategy"] = "auto"
    return _trainer(**of_hardware, **options)


@contextlib.contextmanager
def _start_worker(work: Callable[[], object], group: _ProcessGroup, own_rank: int) -> Iterator[Connection]:
    """Gives the pipe on which the worker sends its error."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_worker_main, args=(work, group, own_rank, sender), daemon=True)
    process.start()
    sender.close()
    try:
        try:
            receiver.recv()
        except EOFError:
            raise RuntimeError(f"training process {own_rank} could not start") from None
        yield receiver
    finally:
        process.kill()  # it stores nothing
        process.join()


def _worker_main(work: Callable[[], object], group: _ProcessGroup, own_rank: int, sender: Connection) -> None:
    sender.send("ready")
    # The first process tells the progress, and answers Ctrl-C.
    with contextlib.redirect_stderr(io.StringIO()), contextlib.suppress(KeyboardInterrupt):
        try:
            _run_in_group(work, group, own_rank)
        except Exception as error:
            sender.send(error)


def _first_cause(workers: list[Connection]) -> Exception | None:
    """A worker's error. A RuntimeError does not count: it may be only that worker's own lost connection."""
    for worker in workers:
        with contextlib.suppress(EOFError):
            if worker.poll(_SECONDS_TO_REPORT):
                error: Exception = worker.recv()
                if not isinstance(error, RuntimeError):
                    return error
    return None


def _run_in_group(work: Callable[[], Result], group: _ProcessGroup, own_rank: int) -> Result:
    threads = torch.get_num_threads()
    distributed.init_process_group(group.backend, group.rendezvous, _TIMEOUT, group.size, own_rank)
    try:
        torch.set_num_threads(max(1, threads // group.size))
        return work()
    finally:
        torch.set_num_threads(threads)
        distributed.destroy_process_group()


class _AlreadyStarted(LightningEnvironment):
    """Tells Lightning to start no processes."""

    @property
    def creates_processes_externally(self) -> bool:
        return True

    def local_rank(self) -> int:
        return rank()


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
