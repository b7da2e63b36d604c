"""The command that runs MLflow, Prefect with the schedule, and the site for raters and the engineer."""

import os
import signal
import socket
import sys
import time
from argparse import Namespace
from contextlib import ExitStack, suppress

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.lifecycle.refresh.files import open_files
from shelftalk.registry.tracking import UI_VARIABLES, Tracker
from shelftalk.serving.listening import is_loopback
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.prefect_setup import database_variables, setup_of, starting_prefect
from shelftalk_flows.config import Config, Setup
from shelftalk_flows.runtime.mlflow_page import ADDRESS_VARIABLE, mlflow_page
from shelftalk_flows.runtime.prefect_server import server_command
from shelftalk_flows.runtime.proxy import bypass_proxy
from shelftalk_flows.runtime.schedules import check_refresh_schedule, describe_refresh_schedule, is_scheduled
from shelftalk_flows.runtime.services import Ports, Service, running

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_SERVING = "polling for scheduled runs"  # Prefect says so once the deployments exist


def up(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    host = arguments.host
    if is_scheduled(config):
        open_files(config)  # to refuse them before anything starts
    if not is_loopback(host) and not os.environ.get("PREFECT_API_AUTH_STRING"):
        raise InputError(
            "whoever reaches Prefect can run code: off loopback, set PREFECT_API_AUTH_STRING=user:password"
        )
    with suppress(KeyboardInterrupt), workspace.lock("up", wait=False), ExitStack() as stack:
        config.ports.check_free(host, _servers(workspace))
        workspace.root.mkdir(parents=True, exist_ok=True)
        for stop in _STOPS:
            signal.signal(stop, _stop_once)
        known_as = socket.gethostname() if host == "0.0.0.0" else host
        bypass_proxy(known_as)
        variables = _variables(config, workspace, known_as)
        if os.environ.get("PREFECT_API_URL", "") not in ("", variables["PREFECT_API_URL"]):
            tell("`up` runs its own Prefect server. To use the one at PREFECT_API_URL: shelftalk deploy --pool NAME")
        os.environ.update(variables)  # Prefect reads them when it is imported
        check_refresh_schedule(config)

        tell(f"Starting. The logs are in {workspace.root / 'logs'}")
        tracker = Tracker(workspace)  # which creates the store before two servers can race to
        services = _start_services(stack, tracker, setup_of(arguments, workspace), host, config.ports)
        print(f"Prefect:   http://{known_as}:{config.ports.prefect}/")
        print(f"MLflow:    {mlflow_page(tracker)}")
        print(f"Review:    http://{known_as}:{config.ports.review}/")
        print(f"Overview:  http://{known_as}:{config.ports.review}/overview")
        print(f"Schedule:  {describe_refresh_schedule(config)}")
        if not is_loopback(host):
            site = f"http://{known_as}:{config.ports.review}"
            tell(f"Overview needs a link: shelftalk review invite NAME --engineer --url {site}{workspace.flag()}")
        if not is_loopback(host) and not workspace.team.mlflow:
            tell("MLflow has no login: whoever reaches its port can move the champion. Keep it to a private network.")
        print("Ctrl-C stops them all.", flush=True)
        while True:
            time.sleep(1)
            for service in services:
                service.check_alive()
    tell("Stopped")


def _servers(workspace: Workspace) -> list[str]:
    """Their names are those of their ports."""
    return ["prefect", "review"] if workspace.team.mlflow else ["prefect", "mlflow", "review"]


def _start_services(stack: ExitStack, tracker: Tracker, setup: Setup, host: str, ports: Ports) -> list[Service]:
    """The servers, and then the process that runs flows. They stop when the stack closes."""
    workspace = tracker.workspace

    def start(name: str, command: list[str]) -> Service:
        variables = {**UI_VARIABLES, **os.environ}
        return stack.enter_context(running(name, command, variables, workspace.root / "logs"))

    servers = []
    with starting_prefect(workspace):
        for name in _servers(workspace):
            command = _command(name, tracker, setup)
            servers.append(start(name, [*command, "--host", host, "--port", str(getattr(ports, name))]))
        for server in servers:
            server.wait_for_port(host, getattr(ports, server.name))
    flows = start("flows", [sys.executable, "-m", "shelftalk_flows.runtime.flow_server", setup.model_dump_json()])
    flows.wait_for_line(_SERVING)
    return [*servers, flows]


def _command(server: str, tracker: Tracker, setup: Setup) -> list[str]:
    """It takes --host and --port."""
    if server == "prefect":
        return server_command(temporary=False)
    if server == "mlflow":
        return tracker.ui_command()
    return [sys.executable, "-m", "shelftalk_flows", "review", "serve", *setup.flags()]


def _stop_once(*_: object) -> None:
    """A second Ctrl-C would cut the stopping short."""
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _variables(config: Config, workspace: Workspace, host: str) -> dict[str, str]:
    ports = config.ports
    home = workspace.root / "prefect-up"
    names = dict.fromkeys((host, "localhost", "127.0.0.1"))  # the last two also stand for a forwarded port
    defaults = {
        "MLFLOW_SERVER_ALLOWED_HOSTS": ",".join(f"{name}:*" for name in names),
        "MLFLOW_SERVER_CORS_ALLOWED_ORIGINS": f"http://{host}:{ports.mlflow}",
        "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_UI_STATIC_DIRECTORY": str(home / "ui"),
        ADDRESS_VARIABLE: f"http://{host}:{ports.mlflow}",
    }
    if password := os.environ.get("PREFECT_API_AUTH_STRING"):
        defaults["PREFECT_SERVER_API_AUTH_STRING"] = password
    fixed = {
        "PREFECT_API_URL": f"http://{host}:{ports.prefect}/api",
        "PREFECT_HOME": str(home),
        "PYTHONUNBUFFERED": "1",
    }
    chosen = {name: os.environ.get(name, default) for name, default in defaults.items()}
    return chosen | fixed | database_variables(workspace)
