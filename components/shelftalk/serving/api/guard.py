"""What the API refuses before it parses anything."""

from secrets import compare_digest

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shelftalk.serving.listening import is_local


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, max_bytes: int) -> None:
        self._app, self._token, self._max_bytes = app, token, max_bytes
        self._too_large = HTTPException(413, f"a request may have {max_bytes:,} bytes: send smaller batches")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (refusal := self._refusal(Request(scope))):
            await JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)(scope, receive, send)
            return
        received = 0

        async def counting() -> Message:  # a body that comes in chunks states no length
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > self._max_bytes:
                raise HTTPException(413, self._too_large.detail)
            return message

        await self._app(scope, counting, send)

    def _refusal(self, request: Request) -> HTTPException | None:
        if request.scope["path"] == "/health":  # for a load balancer, which has no token
            return None
        if self._token:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), self._token.encode()):
                return HTTPException(
                    401, "send the header 'Authorization: Bearer TOKEN'", {"WWW-Authenticate": "Bearer"}
                )
        elif not is_local(request):
            return HTTPException(403, "this API answers only on its own machine: to share it, set SHELFTALK_TOKEN")
        return self._too_large if int(request.headers.get("content-length", 0)) > self._max_bytes else None
