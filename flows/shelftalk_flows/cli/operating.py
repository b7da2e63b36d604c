"""The commands that keep a catalog's titles current."""

import os
import signal
import sys
import time
from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from shelftalk.errors import InputError
from shelftalk.progress import tell
from shelftalk.workspace import Workspace
from shelftalk_flows.cli.prefect_setup import prefect_running, setup_of
from shelftalk_flows.config import Config
from shelftalk_flows.exports import open_exports
from shelftalk_flows.services import HOST, running

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_SERVING = "polling for scheduled runs"  # Prefect says so once the deployments exist


def refresh(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    files = (arguments.catalog, arguments.listings, arguments.output)
    open_exports(config, *files)
    with prefect_running(arguments) as setup:
        from shelftalk_flows.refresh import refresh_flow

        print(refresh_flow(*files, setup), end="")


def up(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    ports, settings = config.ports, config.refresh
    if scheduled := bool(settings.catalog or settings.listings):
        open_exports(config)
    with suppress(KeyboardInterrupt), workspace.lock("up", wait=False), ExitStack() as stack:
        ports.check_free()
        for stop in _STOPS:
            signal.signal(stop, _stop_once)
        variables = _variables(config, workspace)
        os.environ.update(variables)  # Prefect reads them when it is imported
        _check_schedule(config)
        from shelftalk.registry.tracking import UI_VARIABLES, Tracker

        tell(f"Starting. The logs are in {workspace.root / 'logs'}")
        tracker = Tracker(workspace)  # which creates the store before two servers can race to
        start = partial(running, variables={**UI_VARIABLES, **os.environ}, logs=workspace.root / "logs")
        python = [sys.executable, "-m"]
        commands = {
            "prefect": [*python, "prefect", "server", "start"],
            "mlflow": tracker.ui_command(),
            "review": [*python, "shelftalk_flows", "review", "serve", "--workspace", str(workspace.root)],
        }
        services = [
            stack.enter_context(start(name, [*command, "--host", HOST, "--port", str(getattr(ports, name))]))
            for name, command in commands.items()
        ]
        for service in services:
            service.wait_for_port(getattr(ports, service.name))
        flows = [*python, "shelftalk_flows.deployments", setup_of(arguments).model_dump_json()]
        services.append(stack.enter_context(start("flows", flows)))
        services[-1].wait_for_line(_SERVING)
        schedule = f"{settings.cron} ({settings.timezone}), into {Path(settings.output or '').absolute()}"
        print(f"Prefect:   http://{HOST}:{ports.prefect}/")
        print(f"MLflow:    {tracker.page(f'http://{HOST}:{ports.mlflow}')}")
        print(f"Review:    http://{HOST}:{ports.review}/")
        print(f"Schedule:  {schedule if scheduled else 'none: set refresh.catalog and refresh.output'}")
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


def _variables(config: Config, workspace: Workspace) -> dict[str, str]:
    prefect, home = f"http://{HOST}:{config.ports.prefect}", workspace.root / "prefect-up"
    defaults = {
        "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
        "PREFECT_LOGGING_EXTRA_LOGGERS": "shelftalk",
        # By default any page in the engineer's browser could start a flow.
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": f"{prefect},http://localhost:{config.ports.prefect}",
        "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_UI_STATIC_DIRECTORY": str(home / "ui"),
    }
    return {name: os.environ.get(name, value) for name, value in defaults.items()} | {
        "PREFECT_API_URL": f"{prefect}/api",
        "PREFECT_HOME": str(home),
        "PYTHONUNBUFFERED": "1",
        "SHELFTALK_MLFLOW_ADDRESS": f"http://{HOST}:{config.ports.mlflow}",
    }
