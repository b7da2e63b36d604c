"""How a command starts a flow. Prefect reads its settings on import, so it is imported only once they are made."""

import errno
import os
import shutil
import signal
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pkgutil import resolve_name
from typing import Any

from shelftalk.common.progress import tell
from shelftalk.storage.postgres import prefect_variables
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.config import Setup
from shelftalk_flows.runtime.temporary_server import start_server

_LEAST_FREE_BYTES = 20 * 2**20


@contextmanager
def prefect_flow(
    name: str, arguments: Namespace, workspace: Workspace, lane: str = "flow"
) -> Iterator[Callable[..., Any]]:
    """Gives the flow that `name` names as "module:function" in `flows/`, with its `setup` filled in."""
    with _prefect_running(workspace, lane):
        flow = resolve_name(f"shelftalk_flows.flows.{name}")
        yield partial(flow, setup=setup_of(arguments, workspace))


@contextmanager
def _prefect_running(workspace: Workspace, lane: str) -> Iterator[None]:
    """With a temporary server for each lane of a workspace, unless PREFECT_API_URL names one."""
    defaults = {
        # Two temporary servers would race to create one database.
        "PREFECT_HOME": str(workspace.root / f"prefect-{lane}"),
        # Stages tell their own progress, and Prefect would log a traceback for every bad input.
        "PREFECT_LOGGING_LEVEL": "CRITICAL",
        "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
        "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
    }
    for name, value in defaults.items():
        os.environ.setdefault(name, value)
    os.environ.update(database_variables(workspace))
    # Like Ctrl-C, so that Prefect's temporary server is stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with workspace.lock_folder(f"prefect-{lane}"):
        # On a full disk the server would fail with no word of why.
        if shutil.disk_usage(workspace.root).free < _LEAST_FREE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        tell("Starting the flow")
        from prefect.settings import get_current_settings, temporary_settings  # only once its variables are set

        with starting_prefect(workspace):
            address = get_current_settings().api.url or start_server()
        settings: dict[Any, Any] = {"api.url": address}
        if workspace.team.database:
            # A team's server fails only if its database does, and patience would hide that for minutes.
            settings["client.max_retries"] = 1
        with temporary_settings(settings):
            yield


def setup_of(arguments: Namespace, workspace: Workspace) -> Setup:
    return Setup(config=arguments.config, settings=arguments.set, workspace=str(workspace.root))


def database_variables(workspace: Workspace) -> dict[str, str]:
    return prefect_variables(workspace.team.database) if workspace.team.database else {}


def starting_prefect(workspace: Workspace) -> AbstractContextManager[None]:
    """Two servers must not migrate a team's database at once."""
    return workspace.lock("prefect") if workspace.team.database else nullcontext()
