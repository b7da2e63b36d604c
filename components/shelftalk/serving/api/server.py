"""Serves the API until it is interrupted."""

import os
import threading
from contextlib import suppress

import uvicorn

from shelftalk.common.errors import InputError
from shelftalk.serving.api.app import make_app
from shelftalk.serving.api.models import Models
from shelftalk.serving.api.settings import Serving
from shelftalk.serving.listening import is_loopback, listen

_SHORTEST_TOKEN = 16
# Longer than most clients and load balancers keep an idle connection, so none is closed under a request.
_SECONDS_IDLE = 75


def serve(models: Models, host: str, port: int, settings: Serving) -> None:
    token = os.environ.get("SHELFTALK_TOKEN") or None
    if not token and not is_loopback(host):
        raise InputError("off loopback the API needs a token: set SHELFTALK_TOKEN, such as to `openssl rand -hex 24`")
    if token and (len(token) < _SHORTEST_TOKEN or not all("!" <= letter <= "~" for letter in token)):
        raise InputError(f"SHELFTALK_TOKEN needs {_SHORTEST_TOKEN} or more ASCII characters, and no space")
    listener, address = listen(host, port)
    with listener, suppress(KeyboardInterrupt):
        models.load()
        app = make_app(models, settings, token)
        stop = threading.Event()
        threading.Thread(target=models.follow, args=(settings.poll_seconds, stop), daemon=True).start()
        print(f"The API is at {address} and is described at {address}openapi.json (Ctrl-C stops it)", flush=True)
        config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_keep_alive=_SECONDS_IDLE)
        try:
            uvicorn.Server(config).run([listener])
        finally:
            stop.set()
