"""The commands that keep a catalog's titles current."""

import os
import signal
import socket
import sys
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from shelftalk.common.errors import InputError
from shelftalk.common.progress import tell
from shelftalk.lifecycle.refresh.files import open_files
from shelftalk.serving.listening import is_loopback
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk_flows.cli.prefect_setup import database_variables, prefect_running, setup_of, starting_prefect
from shelftalk_flows.config import Config
from shelftalk_flows.runtime.prefect_server import server_command
from shelftalk_flows.runtime.proxy import bypass_proxy
from shelftalk_flows.runtime.services import running

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_SERVING = "polling for scheduled runs"  # Prefect says so once the deployments exist


def refresh(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    files = (arguments.catalog, arguments.listings, arguments.output)
    open_files(config, *files)
    with prefect_running(arguments, workspace) as setup:
        from shelftalk_flows.flows.refresh import refresh_flow

        print(refresh_flow(*files, setup, arguments.accept), end="")


def serve(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    from shelftalk.serving.api.models import Models
    from shelftalk.serving.api.server import serve as run_server

    own_words = {name: lexicon for name, task in TASKS.items() if (lexicon := config.own_lexicon(task))}
    run_server(Models(workspace, arguments.model, own_words), arguments.host, arguments.port, config.serve)


def up(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    ports, settings, host = config.ports, config.refresh, arguments.host
    folder = open_files(config).folder if settings.catalog or settings.listings else None
    if not is_loopback(host) and not os.environ.get("PREFECT_API_AUTH_STRING"):
        raise InputError(
            "whoever reaches Prefect can run code: off loopback, set PREFECT_API_AUTH_STRING=user:password"
        )
    with suppress(KeyboardInterrupt), workspace.lock("up", wait=False), ExitStack() as stack:
        ports.check_free(host)
        workspace.root.mkdir(parents=True, exist_ok=True)
        for stop in _STOPS:
            signal.signal(stop, _stop_once)
        known_as = socket.gethostname() if host == "0.0.0.0" else host
        bypass_proxy(known_as)
        os.environ.update(_variables(config, workspace, known_as))  # Prefect reads them when it is imported
        _check_schedule(config)
        from shelftalk.registry.tracking import UI_VARIABLES, Tracker

        tell(f"Starting. The logs are in {workspace.root / 'logs'}")
        tracker = Tracker(workspace)  # which creates the store before two servers can race to
        start = partial(running, variables={**UI_VARIABLES, **os.environ}, logs=workspace.root / "logs")
        python, setup = [sys.executable, "-m"], setup_of(arguments, workspace)
        commands = {
            "prefect": server_command(temporary=False),
            "mlflow": tracker.ui_command(),
            "review": [*python, "shelftalk_flows", "review", "serve", *setup.flags()],
        }
        with starting_prefect(workspace):
            services = [
                stack.enter_context(start(name, [*command, "--host", host, "--port", str(getattr(ports, name))]))
                for name, command in commands.items()
            ]
            for service in services:
                service.wait_for_port(host, getattr(ports, service.name))
        flows = [*python, "shelftalk_flows.runtime.deployments", setup.model_dump_json()]
        services.append(stack.enter_context(start("flows", flows)))
        services[-1].wait_for_line(_SERVING)
        schedule = (
            f"{settings.cron} ({settings.timezone}), into {folder.absolute() if isinstance(folder, Path) else folder}"
        )
        print(f"Prefect:   http://{known_as}:{ports.prefect}/")
        print(f"MLflow:    {tracker.page(os.environ['SHELFTALK_MLFLOW_ADDRESS'])}")
        print(f"Review:    http://{known_as}:{ports.review}/")
        print(f"Schedule:  {schedule if folder else 'none: set refresh.catalog and refresh.output'}")
        if not is_loopback(host):
            tell("MLflow has no login: whoever reaches its port can move the champion. Keep it to a private network.")
        print("Ctrl-C stops them all.", flush=True)
        while True:
            time.sleep(1)
            for service in services:
                service.check_alive()
    tell("Stopped")


def _stop_once(*_: object) -> None:
    """A second Ctrl-C would cut the stopping short."""
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _check_schedule(config: Config) -> None:
    from prefect.client.schemas.schedules import CronSchedule

    for key, values in (("cron", {}), ("timezone", {"timezone": config.refresh.timezone})):
        try:
            CronSchedule(cron=config.refresh.cron, **values)  # type: ignore[arg-type]
        except ValueError:
            example = "'0 3 * * *'" if key == "cron" else "Europe/Paris"
            raise InputError(f"setting refresh.{key}: cannot read it; write it like {example}") from None


def _variables(config: Config, workspace: Workspace, host: str) -> dict[str, str]:
    ports, home = config.ports, workspace.root / "prefect-up"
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
    return (
        {name: os.environ.get(name, value) for name, value in defaults.items()} | fixed | database_variables(workspace)
    )
