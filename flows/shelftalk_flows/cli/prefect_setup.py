"""How a command starts a flow. Prefect reads its settings on import, so it is imported only once they are made."""

import errno
import os
import shutil
import signal
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from shelftalk.common.progress import tell
from shelftalk.inference.garbage import rare_collections
from shelftalk.storage.postgres import prefect_variables
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.config import Setup
from shelftalk_flows.runtime.temporary_server import start_server

_LEAST_FREE_BYTES = 20 * 2**20


@contextmanager
def prefect_flow(
    name: str, arguments: Namespace, workspace: Workspace, lane: str = "flow"
) -> Iterator[Callable[..., Any]]:
    """Gives the flow that `name` names as "module:function" in `flows/`, with its `setup` filled in."""
    with _prefect_running(workspace, lane, meanwhile=partial(_import_flow, name)):
        yield partial(_import_flow(name), setup=setup_of(arguments, workspace))


def _import_flow(name: str) -> Any:
    """With Prefect and MLflow, which takes seconds."""
    with rare_collections():
        return resolve_name(f"shelftalk_flows.flows.{name}")


@contextmanager
def _prefect_running(workspace: Workspace, lane: str, meanwhile: Callable[[], object]) -> Iterator[None]:
    """With a temporary server for each lane of a workspace, unless PREFECT_API_URL names one."""
    _keep_profiles_of_a_named_server()
    # Two temporary servers would race to create one database.
    os.environ.setdefault("PREFECT_HOME", str(workspace.root / f"prefect-{lane}"))
    silence_prefect()
    os.environ.update(database_variables(workspace))
    # Like Ctrl-C, so that Prefect's temporary server is stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with workspace.lock_folder(f"prefect-{lane}"):
        # On a full disk the server would fail with no word of why.
        if shutil.disk_usage(workspace.root).free < _LEAST_FREE_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        tell("Starting the flow")
        from prefect.settings import get_current_settings  # only once its variables are set

        is_named = get_current_settings().api.url
        with _on_the_users_server() if is_named else _on_a_temporary_server(workspace, meanwhile):
            yield


def silence_prefect() -> None:
    """Commands tell their own progress, and Prefect would log a traceback for every bad input."""
    for name in ("PREFECT_LOGGING_LEVEL", "PREFECT_LOGGING_INTERNAL_LEVEL", "PREFECT_SERVER_LOGGING_LEVEL"):
        os.environ.setdefault(name, "CRITICAL")


def _keep_profiles_of_a_named_server() -> None:
    """They may hold its key or password, and Prefect looks for them in PREFECT_HOME, which a command moves."""
    is_named = os.environ.get("PREFECT_API_URL") or os.environ.get("PREFECT_PROFILE")
    profiles = Path("~/.prefect/profiles.toml").expanduser()
    if is_named and "PREFECT_HOME" not in os.environ and profiles.is_file():
        os.environ.setdefault("PREFECT_PROFILES_PATH", str(profiles))


@contextmanager
def _on_the_users_server() -> Iterator[None]:
    from prefect import tags

    from shelftalk_flows.runtime.users_server import TAG, check_server, server_address

    check_server()
    tell(f"It runs here, and reports to the Prefect server at {server_address()}")
    with tags(TAG):  # since others there may have a flow called `train` too
        yield


@contextmanager
def _on_a_temporary_server(workspace: Workspace, meanwhile: Callable[[], object]) -> Iterator[None]:
    from prefect.settings import temporary_settings

    with starting_prefect(workspace):
        settings: dict[Any, Any] = {"api.url": start_server(meanwhile)}
    if workspace.team.database:
        # This server fails only if the team's database does, and patience would hide that for minutes.
        settings["client.max_retries"] = 1
    with temporary_settings(settings):
        yield


def setup_of(arguments: Namespace, workspace: Workspace) -> Setup:
    return Setup(config=arguments.config, settings=arguments.set, workspace=str(workspace.root))


def database_variables(workspace: Workspace) -> dict[str, str]:
    return prefect_variables(workspace.team.database) if workspace.team.database else {}


def starting_prefect(workspace: Workspace) -> AbstractContextManager[None]:
    """Two servers must not migrate a team's database at once."""
    return workspace.lock("prefect") if workspace.team.database else nullcontext()
