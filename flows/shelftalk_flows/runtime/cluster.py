"""A team's Dask cluster, which runs Prefect tasks."""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import httpx
from prefect.events.worker import EventsWorker
from prefect.settings import get_current_settings
from prefect_dask.task_runners import DaskTaskRunner

from shelftalk.common.errors import InputError, OutageError
from shelftalk.common.progress import tell
from shelftalk.storage.code_digest import package_digest
from shelftalk.storage.files import digest_files
from shelftalk.training.plugin_workers import check_worker, plugins_in_use

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_LOOKS = 10
_ONE_AT_A_TIME = threading.Lock()  # a seed is the whole process's


class Cluster(ExitStack):
    """It connects when it is first given work."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self.address = address

    def submit(self, task: Any, stage: Callable[[], Any], wait_for: Sequence[Any]) -> Any:
        """Gives Prefect's future. `task` is a Prefect task that calls its argument `stage`."""
        return self._runner.submit(task, {"stage": partial(_as_worker, stage, _library(), plugins_in_use())}, wait_for)

    def result(self, future: Any) -> Any:
        try:
            self._watch(future)
            return future.result()
        except CancelledError as error:
            raise OutageError(f"lost the Dask scheduler at {self.address}") from error

    def size(self) -> int:
        """Workers come and go."""
        return len(self._workers())

    def _workers(self) -> list[dict[str, Any]]:
        return list(self._runner.client.scheduler_info(n_workers=-1)["workers"].values())

    def _watch(self, future: Any) -> None:
        """Until it is done. A worker that is paused while idle has no memory to give back, so it never goes on."""
        were_stuck = False
        while True:
            future.wait(_SECONDS_BETWEEN_LOOKS)
            if future.wrapped_future.done():
                return
            workers = self._workers()
            are_stuck = bool(workers) and all(map(_is_paused_and_idle, workers))
            if were_stuck and are_stuck:
                raise InputError(
                    f"every Dask worker at {self.address} is paused at its memory limit, which by default is one "
                    "core's share of the machine: start them again with --memory-limit 0"
                )
            were_stuck = are_stuck

    @cached_property
    def _runner(self) -> DaskTaskRunner:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its errors are raised too
        runner: DaskTaskRunner = self.enter_context(
            DaskTaskRunner(address=self.address, client_kwargs={"timeout": _SECONDS_TO_CONNECT})
        )
        try:
            client = runner.client
        except OSError as error:
            raise OutageError(f"no Dask scheduler answers at {self.address}") from error
        except ValueError as error:
            raise InputError(f"setting team.dask: {error}; write it like tcp://host:8786") from None
        client.run(_hang_up)  # from the server of a command that was killed
        self.callback(_part_with, client)
        api = get_current_settings().api.url
        reached = client.run(_reaches, api)
        if cut_off := [worker for worker, fine in reached.items() if not fine]:
            raise InputError(
                f"the Dask worker {cut_off[0]} cannot reach Prefect at {api}: "
                "set PREFECT_API_URL to a server that all machines reach, such as that of `shelftalk up --host NAME`"
            )
        tell(f"Dask workers at {self.address}: {len(reached) or 'none yet, so the work waits'}")
        return runner


def _as_worker(stage: Callable[[], Any], library: str, plugins: dict[str, str]) -> Any:
    # Or one version's results would be stored under the other's digests.
    if library != _library():
        raise InputError("a Dask worker runs other code than this command: install the same Shelftalk, and restart it")
    check_worker(plugins)
    with _ONE_AT_A_TIME:
        return stage()


@cache
def _library() -> str:
    return package_digest("shelftalk") + digest_files(*sorted(Path(__file__).parents[1].rglob("*.py")))


def _is_paused_and_idle(worker: dict[str, Any]) -> bool:
    return worker["status"] == "paused" and not worker["metrics"]["task_counts"].get("executing")


def _part_with(client: Any) -> None:
    if client.status == "running":
        with suppress(OSError):
            client.run(_hang_up)


async def _hang_up() -> None:
    """Or a worker would for ever send Prefect's events to the first server that it met, and hang on them at exit."""
    await asyncio.to_thread(EventsWorker.drain_all, _SECONDS_TO_CONNECT)


def _reaches(api: str) -> bool:
    try:
        return httpx.get(f"{api}/health", timeout=_SECONDS_TO_CONNECT).is_success
    except httpx.HTTPError:
        return False
