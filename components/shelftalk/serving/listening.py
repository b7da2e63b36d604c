"""What the review page, the API and Prefect share as servers."""

import ipaddress
import re
import socket
from typing import TYPE_CHECKING

from shelftalk.common.errors import InputError

if TYPE_CHECKING:
    from starlette.requests import HTTPConnection


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """The socket, and its address for people."""
    six = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if six else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    # Or a reply's body waits 40 ms for the answer to its headers. asyncio sets this only on sockets that it made.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, f"http://{f'[{host}]' if six else host}:{listener.getsockname()[1]}/"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_local(request: "HTTPConnection") -> bool:
    """Another site can make its own name resolve to this machine, and a proxy brings strangers to loopback."""
    proxied = "forwarded" in request.headers or "x-forwarded-for" in request.headers
    # Not `request.url`, which puts the server's own address in place of a name with odd characters.
    host = re.sub(r":\d+$", "", request.headers.get("host", ""))
    return not proxied and is_loopback(host.strip("[]").lower())


def is_from_this_site(request: "HTTPConnection") -> bool:
    # Browsers send the first header only to loopback and HTTPS. A request with neither is not from another site's page.
    if site := request.headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is None or origin.partition("://")[2] == request.headers.get("host")
