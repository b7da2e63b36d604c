"""Prefect reads its settings on import, so a command imports its flow only inside `prefect_running`."""

import errno
import os
import shutil
import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from shelftalk.progress import tell
from shelftalk.workspace import Workspace
from shelftalk_flows.config import Setup
from shelftalk_flows.tether import tether

_LEAST_ROOM = 20 * 2**20


@contextmanager
def prefect_running(arguments: Namespace, lane: str = "flow") -> Iterator[Setup]:
    """With a temporary server for each lane of a workspace, unless PREFECT_API_URL names one."""
    workspace = Workspace.at(arguments.workspace)
    defaults = {
        "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
        # Two temporary servers would race to create one database.
        "PREFECT_HOME": str(workspace.root / f"prefect-{lane}"),
        "PREFECT_SERVER_ALLOW_EPHEMERAL_MODE": "true",
        "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "180",
        # Stages tell their own progress, and Prefect would log a traceback for every bad input.
        "PREFECT_LOGGING_LEVEL": "CRITICAL",
        "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
        "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
    }
    for name, value in defaults.items():
        os.environ.setdefault(name, value)
    # Like Ctrl-C, so that Prefect's temporary server is stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with workspace.lock(f"prefect-{lane}"):
        # On a full disk the server would fail with no word of why.
        if shutil.disk_usage(workspace.root).free < _LEAST_ROOM:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        tell("Starting the flow")
        _start_server()
        yield setup_of(arguments)


def setup_of(arguments: Namespace) -> Setup:
    return Setup(config=arguments.config, settings=arguments.set, workspace=str(Workspace.at(arguments.workspace).root))


@cache  # a process has one server, and the tether must live as long
def _start_server() -> object:
    from prefect.server.api.server import SubprocessASGIServer
    from prefect.settings import get_current_settings

    if get_current_settings().api.url:
        return None
    server = SubprocessASGIServer()
    server.start()
    return server.server_process and tether(server.server_process.pid)
