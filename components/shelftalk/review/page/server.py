"""Serves the page until it is interrupted."""

import socket

import uvicorn

from shelftalk.errors import InputError
from shelftalk.review.database import Reviews
from shelftalk.review.page.app import make_app
from shelftalk.review.page.guards import is_loopback


def serve(reviews: Reviews, host: str, port: int, *, links_only: bool) -> None:
    six = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if six else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    address, port, *_ = listener.getsockname()
    links_only = links_only or not is_loopback(address)
    print(f"The review page is at http://{f'[{host}]' if six else host}:{port}/ (Ctrl-C stops it)", flush=True)
    if links_only:
        print("Each rater needs a personal link: shelftalk review invite NAME --url ADDRESS", flush=True)
    # No access log: a personal link's secret is in its path.
    config = uvicorn.Config(make_app(reviews, links_only=links_only), log_level="warning", access_log=False)
    uvicorn.Server(config).run([listener])
