"""The apps that `server_command` starts. They are slow to import, so only the server's process does."""

from prefect.server.api.server import create_app
from prefect.settings import get_current_settings
from starlette.types import ASGIApp

from shelftalk_flows.runtime.prefect_server import PrefectGuard


def full_app() -> ASGIApp:
    return _guarded_app(ephemeral=False)


def temporary_app() -> ASGIApp:
    return _guarded_app(ephemeral=True)


def _guarded_app(ephemeral: bool) -> ASGIApp:
    password = get_current_settings().server.api.auth_string
    return PrefectGuard(create_app(ephemeral=ephemeral, final=True), has_password=bool(password))
