"""The Prefect server of one command. Prefect's own would print its tracebacks, and retry a failed start for ever."""

import atexit
import os
import socket
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from shelftalk_flows.runtime.prefect_server import server_command
from shelftalk_flows.runtime.services import Service, running

_HOST = "127.0.0.1"


def start_server(meanwhile: Callable[[], object]) -> str:
    """Returns the address of its API. It takes seconds to start, in which `meanwhile` is called."""
    server, port = _launched()
    meanwhile()
    server.wait_for_port(_HOST, port)
    return f"http://{_HOST}:{port}/api"


@cache  # a process has one
def _launched() -> tuple[Service, int]:
    port = _free_port()
    command = [*server_command(temporary=True), "--host", _HOST, "--port", str(port)]
    variables = {**os.environ, "PREFECT_UI_ENABLED": "false"}
    home = Path(os.environ["PREFECT_HOME"])
    home.mkdir(parents=True, exist_ok=True)
    stack = ExitStack()
    atexit.register(stack.close)  # which is after Prefect has sent its last events
    return stack.enter_context(running("server", command, variables, home)), port


def _free_port() -> int:
    with socket.create_server((_HOST, 0)) as listener:
        _, port = listener.getsockname()
    return int(port)
