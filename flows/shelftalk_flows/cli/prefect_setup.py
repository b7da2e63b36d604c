"""Prefect reads its settings on import, so a command imports its flow only inside `prefect_running`."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from shelftalk.progress import tell
from shelftalk.workspace import Workspace


@contextmanager
def prefect_running(workspace: Workspace, lane: str = "flow") -> Iterator[None]:
    """In a workspace, one flow runs in each lane at a time."""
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
    with workspace.lock(lane):
        tell("Starting the flow")
        yield
