"""Prefect's server behind a guard. Whoever reaches it can run code, and by itself it answers any page in a browser."""

import sys

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from shelftalk.serving.origin import is_from_this_site, is_local


def server_command(*, temporary: bool) -> list[str]:
    """It takes --host and --port. A temporary server has no UI and no schedule."""
    factory = "temporary_app" if temporary else "full_app"
    app = f"shelftalk_flows.runtime.prefect_app:{factory}"
    return [sys.executable, "-m", "uvicorn", "--factory", app, "--log-level", "error"]


class PrefectGuard:
    def __init__(self, app: ASGIApp, has_password: bool) -> None:
        self._app = app
        self._has_password = has_password

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reason = "" if scope["type"] == "lifespan" else self._refusal(HTTPConnection(scope))
        if not reason:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)  # before the handshake, so the client gets a 403
        else:
            await JSONResponse({"detail": reason}, 403)(scope, receive, send)

    def _refusal(self, request: HTTPConnection) -> str:
        # As with the API's token: a site that points its own name at this machine does not have the password.
        if not self._has_password and not is_local(request):
            return "Prefect answers only on its own machine: to share it, set PREFECT_API_AUTH_STRING=user:password"
        if not is_from_this_site(request) and not _follows_a_link(request):
            return "another site cannot use Prefect; a proxy in front of it must pass on the Host header"
        return ""


def _follows_a_link(request: HTTPConnection) -> bool:
    """Another site may link to the UI, but may not show it in a frame."""
    return request.scope.get("method") == "GET" and request.headers.get("sec-fetch-dest") == "document"
