"""Where a request comes from. The review page, the API and Prefect's server refuse requests by it."""

import re

from starlette.requests import HTTPConnection

from shelftalk.serving.listening import is_loopback


def is_local(request: HTTPConnection) -> bool:
    """Whether the request names this machine as its host, and came through no proxy.

    The client's address is not enough: another site can make its own name resolve to this machine (DNS rebinding),
    and a proxy connects from loopback for anybody.
    """
    proxied = "forwarded" in request.headers or "x-forwarded-for" in request.headers
    # Not `request.url`, which puts the server's own address in place of a name with odd characters.
    host = re.sub(r":\d+$", "", request.headers.get("host", ""))
    return not proxied and is_loopback(host.strip("[]").lower())


def is_from_this_site(request: HTTPConnection) -> bool:
    """False if a page of another site made a browser send the request."""
    # Browsers send Sec-Fetch-Site only to loopback and over HTTPS. Elsewhere, Origin tells.
    if site := request.headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is None or origin.partition("://")[2] == request.headers.get("host")
