"""What the API refuses before it parses anything."""

from secrets import compare_digest

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shelftalk.serving.origin import is_local


class RequestGuard:
    def __init__(self, app: ASGIApp, token: str | None, max_bytes: int) -> None:
        self._app = app
        self._token = token
        self._max_bytes = max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        if refusal:
            response = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await response(scope, receive, send)
            return
        received = 0

        async def receive_within_limit() -> Message:
            """A body that comes in chunks states no length, so its bytes are counted."""
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._max_bytes:
                raise self._too_large()
            return message

        await self._app(scope, receive_within_limit, send)

    def _refusal(self, request: Request) -> HTTPException | None:
        if request.scope["path"] == "/health":  # for a load balancer, which has no token
            return None
        if self._token and not _has_token(request, self._token):
            return HTTPException(401, "send the header 'Authorization: Bearer TOKEN'", {"WWW-Authenticate": "Bearer"})
        if not self._token and not is_local(request):
            return HTTPException(403, "this API answers only on its own machine: to share it, set SHELFTALK_TOKEN")
        if int(request.headers.get("content-length", 0)) > self._max_bytes:
            return self._too_large()
        return None

    def _too_large(self) -> HTTPException:
        return HTTPException(413, f"a request may have {self._max_bytes:,} bytes: send smaller batches")


def _has_token(request: Request, token: str) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and compare_digest(given.strip().encode(), token.encode())
