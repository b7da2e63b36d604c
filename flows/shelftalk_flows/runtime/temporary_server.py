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
    with socket.create_server((_HOST, 0)) as listener:
        port = listener.getsockname()[1]
    command = server_command(temporary=True)
    (home := Path(os.environ["PREFECT_HOME"])).mkdir(parents=True, exist_ok=True)
    stack, variables = ExitStack(), {**os.environ, "PREFECT_UI_ENABLED": "false"}
    atexit.register(stack.close)  # which is after Prefect has sent its last events
    server = stack.enter_context(running("server", [*command, "--host", _HOST, "--port", str(port)], variables, home))
    import_module("prefect.flows")  # takes seconds too, so it is done meanwhile
    server.wait_for_port(_HOST, port)
    return f"http://{_HOST}:{port}/api"
