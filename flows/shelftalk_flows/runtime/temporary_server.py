"""The Prefect server of one command. Prefect's own would print its tracebacks, and retry a failed start for ever."""

import atexit
import os
import socket
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from pathlib import Path

from shelftalk_flows.runtime.prefect_server import server_command
from shelftalk_flows.runtime.services import running

_HOST = "127.0.0.1"


@cache  # a process has one
def start_server() -> str:
    """Returns the address of its API."""
    port = _free_port()
    command = [*server_command(temporary=True), "--host", _HOST, "--port", str(port)]
    variables = {**os.environ, "PREFECT_UI_ENABLED": "false"}
    home = Path(os.environ["PREFECT_HOME"])
    home.mkdir(parents=True, exist_ok=True)
    stack = ExitStack()
    atexit.register(stack.close)  # which is after Prefect has sent its last events
    server = stack.enter_context(running("server", command, variables, home))
    import_module("prefect.flows")  # it takes seconds too, so it is done while the server starts
    server.wait_for_port(_HOST, port)
    return f"http://{_HOST}:{port}/api"


def _free_port() -> int:
    with socket.create_server((_HOST, 0)) as listener:
        _, port = listener.getsockname()
    return int(port)
