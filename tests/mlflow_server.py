"""A plain MLflow server on loopback, which knows nothing of Shelftalk."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx

from tests.helpers import free_ports, wait_for


@contextmanager
def mlflow_server(folder, *flags, port=None):
    """Gives its address. Started again in the same folder, it has the same runs."""
    folder.mkdir(parents=True, exist_ok=True)
    port = port or free_ports(1)[0]
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "mlflow", "server", "--workers", "1", "--host", "127.0.0.1", "--port", str(port)]
    command += ["--backend-store-uri", f"sqlite:///{folder}/server.db", "--artifacts-destination", folder / "files"]
    variables = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    log = folder / "log"
    with log.open("a") as file:
        server = subprocess.Popen(
            [*command, *flags], cwd=folder, env=variables, stdout=file, stderr=file, start_new_session=True
        )
    try:
        wait_for(lambda: server.poll() is not None or _answers(url))
        assert server.poll() is None, log.read_text()[-2000:]
        yield url
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)  # its own group, which has its worker too
        server.wait()


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health", trust_env=False).is_success
