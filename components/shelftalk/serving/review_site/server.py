"""Serves the site until it is interrupted."""

from dataclasses import replace

import uvicorn

from shelftalk.serving.listening import is_loopback, listen
from shelftalk.serving.review_site.app import make_app
from shelftalk.serving.review_site.site import Site


def serve(site: Site, host: str, port: int) -> None:
    listener, address = listen(host, port)
    if not is_loopback(listener.getsockname()[0]):
        site = replace(site, links_only=True)
    print(f"The review page is at {address} (Ctrl-C stops it)")
    print(f"The engineer's pages are at {address}overview and {address}titles", flush=True)
    if site.links_only:
        print("Each rater needs a personal link: shelftalk review invite NAME --url ADDRESS")
        print("An engineer's link also needs --engineer", flush=True)
    # No access log: a personal link's secret is in its path.
    uvicorn.Server(uvicorn.Config(make_app(site), log_level="warning", access_log=False)).run([listener])
