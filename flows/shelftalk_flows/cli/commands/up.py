"""The command that runs MLflow, Prefect with the schedule, and the review page."""

import os
import signal
import socket
import sys
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from pathlib import Path

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.lifecycle.refresh.files import open_files
from shelftalk.registry.tracking import UI_VARIABLES, Tracker
from shelftalk.serving.listening import is_loopback
from shelftalk.storage.s3 import Place
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.prefect_setup import database_variables, setup_of, starting_prefect
from shelftalk_flows.config import Config, Setup
from shelftalk_flows.runtime.prefect_server import server_command
from shelftalk_flows.runtime.proxy import bypass_proxy
from shelftalk_flows.runtime.services import Ports, Service, running

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_SERVING = "polling for scheduled runs"  # Prefect says so once the deployments exist


def up(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    host = arguments.host
    is_scheduled = config.refresh.catalog or config.refresh.listings
    output = open_files(config).folder if is_scheduled else None
    if not is_loopback(host) and not os.environ.get("PREFECT_API_AUTH_STRING"):
        raise InputError(
            "whoever reaches Prefect can run code: off loopback, set PREFECT_API_AUTH_STRING=user:password"
        )
    with suppress(KeyboardInterrupt), workspace.lock("up", wait=False), ExitStack() as stack:
        config.ports.check_free(host)
        workspace.root.mkdir(parents=True, exist_ok=True)
        for stop in _STOPS:
            signal.signal(stop, _stop_once)
        known_as = socket.gethostname() if host == "0.0.0.0" else host
        bypass_proxy(known_as)
        os.environ.update(_variables(config, workspace, known_as))  # Prefect reads them when it is imported
        _check_schedule(config)

        tell(f"Starting. The logs are in {workspace.root / 'logs'}")
        tracker = Tracker(workspace)  # which creates the store before two servers can race to
        services = _start_services(stack, tracker, setup_of(arguments, workspace), host, config.ports)
        print(f"Prefect:   http://{known_as}:{config.ports.prefect}/")
        print(f"MLflow:    {tracker.page(os.environ['SHELFTALK_MLFLOW_ADDRESS'])}")
        print(f"Review:    http://{known_as}:{config.ports.review}/")
        print(f"Schedule:  {_describe_schedule(config, output)}")
        if not is_loopback(host):
            tell("MLflow has no login: whoever reaches its port can move the champion. Keep it to a private network.")
        print("Ctrl-C stops them all.", flush=True)
        while True:
            time.sleep(1)
            for service in services:
                service.check_alive()
    tell("Stopped")


def _start_services(stack: ExitStack, tracker: Tracker, setup: Setup, host: str, ports: Ports) -> list[Service]:
    """The three servers, and then the process that runs flows. They stop when the stack closes."""
    workspace = tracker.workspace

    def start(name: str, command: list[str]) -> Service:
        variables = {**UI_VARIABLES, **os.environ}
        return stack.enter_context(running(name, command, variables, workspace.root / "logs"))

    commands = {
        "prefect": server_command(temporary=False),
        "mlflow": tracker.ui_command(),
        "review": [sys.executable, "-m", "shelftalk_flows", "review", "serve", *setup.flags()],
    }
    servers = []
    with starting_prefect(workspace):
        for name, command in commands.items():
            servers.append(start(name, [*command, "--host", host, "--port", str(getattr(ports, name))]))
        for server in servers:
            server.wait_for_port(host, getattr(ports, server.name))
    flows = start("flows", [sys.executable, "-m", "shelftalk_flows.runtime.deployments", setup.model_dump_json()])
    flows.wait_for_line(_SERVING)
    return [*servers, flows]


def _describe_schedule(config: Config, output: Place | None) -> str:
    if output is None:
        return "none: set refresh.catalog and refresh.output"
    folder = output.absolute() if isinstance(output, Path) else output
    return f"{config.refresh.cron} ({config.refresh.timezone}), into {folder}"


def _stop_once(*_: object) -> None:
    """A second Ctrl-C would cut the stopping short."""
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _check_schedule(config: Config) -> None:
    from prefect.client.schemas.schedules import CronSchedule  # only once Prefect's variables are set

    try:
        CronSchedule(cron=config.refresh.cron)
    except ValueError:
        raise InputError("setting refresh.cron: cannot read it; write it like '0 3 * * *'") from None
    try:
        CronSchedule(cron=config.refresh.cron, timezone=config.refresh.timezone)
    except ValueError:
        raise InputError("setting refresh.timezone: cannot read it; write it like Europe/Paris") from None


def _variables(config: Config, workspace: Workspace, host: str) -> dict[str, str]:
    ports = config.ports
    home = workspace.root / "prefect-up"
    names = dict.fromkeys((host, "localhost", "127.0.0.1"))  # the last two also stand for a forwarded port
    defaults = {
        "MLFLOW_SERVER_ALLOWED_HOSTS": ",".join(f"{name}:*" for name in names),
        "MLFLOW_SERVER_CORS_ALLOWED_ORIGINS": f"http://{host}:{ports.mlflow}",
        "PREFECT_LOGGING_EXTRA_LOGGERS": "shelftalk",
        "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_UI_STATIC_DIRECTORY": str(home / "ui"),
        "SHELFTALK_MLFLOW_ADDRESS": f"http://{host}:{ports.mlflow}",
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
