"""The servers that a command starts: each a process group of its own, with a log file."""

import errno
import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from pydantic import Field

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings
from shelftalk_flows.runtime.tether import tether

_SECONDS_TO_START = 300
_SECONDS_TO_STOP = 20
_SECONDS_FOR_CHILDREN = 3  # to stop, after their parent has
_SECONDS_BETWEEN_LOOKS = 0.2
_LOG_LINES_SHOWN = 5


class Ports(Settings):
    mlflow: int = Field(default=5000, ge=1, le=65535)
    prefect: int = Field(default=4200, ge=1, le=65535)
    review: int = Field(default=8765, ge=1, le=65535)

    def check_free(self, host: str, servers: Sequence[str]) -> None:
        # All are held at once, so that one port that is named twice is found too.
        with ExitStack() as listeners:
            for name in servers:
                port = getattr(self, name)
                try:
                    listeners.enter_context(socket.create_server((host, port)))
                except OSError as error:
                    if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                        raise InputError(f"--host takes a name or IPv4 address of this machine, not {host}") from None
                    raise InputError(f"cannot use port {port} ({error.strerror}): --set ports.{name}=NUMBER") from None


@dataclass(frozen=True)
class Service:
    name: str
    process: subprocess.Popen[bytes]
    log: Path

    def check_alive(self) -> None:
        code = self.process.poll()
        if code is not None:
            last = self.log.read_text(errors="replace").strip().splitlines()[-_LOG_LINES_SHOWN:]
            raise RuntimeError("\n  ".join([f"{self.name} stopped with code {code}. The end of {self.log}:", *last]))

    def wait_for_port(self, host: str, port: int) -> None:
        for _ in self._tries():
            with suppress(OSError), socket.create_connection((host, port), timeout=1):
                return

    def wait_for_line(self, line: str) -> None:
        for _ in self._tries():
            if line in self.log.read_text(errors="replace"):
                return

    def _tries(self) -> Iterator[None]:
        """Yields once for each try. It raises when the service has stopped, or when the time is up."""
        deadline = time.monotonic() + _SECONDS_TO_START
        while time.monotonic() < deadline:
            self.check_alive()
            yield
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        raise RuntimeError(f"{self.name} did not start in {_SECONDS_TO_START} seconds: see {self.log}")


@contextmanager
def running(name: str, command: Sequence[str], variables: Mapping[str, str], logs: Path) -> Iterator[Service]:
    logs.mkdir(exist_ok=True)
    log = logs / f"{name}.log"
    with log.open("w") as file:
        # A session of its own keeps Ctrl-C from it, so that the services stop in order.
        process = subprocess.Popen(
            command, env=variables, stdin=subprocess.DEVNULL, stdout=file, stderr=file, start_new_session=True
        )
    with tether(-process.pid):
        try:
            yield Service(name, process, log)
        finally:
            _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    children = []
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children(recursive=True)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        process.wait(_SECONDS_TO_STOP)
    process.kill()
    process.wait()
    _, still_running = psutil.wait_procs(children, timeout=_SECONDS_FOR_CHILDREN)
    for child in still_running:
        with suppress(psutil.Error):
            child.kill()
