"""Serves the page until it is interrupted."""

import uvicorn

from shelftalk.lifecycle.review.database import Reviews
from shelftalk.serving.listening import is_loopback, listen
from shelftalk.serving.review_site.app import make_app
from shelftalk.serving.review_site.views import LexiconOf


def serve(reviews: Reviews, lexicon_of: LexiconOf, host: str, port: int, *, links_only: bool) -> None:
    listener, address = listen(host, port)
    links_only = links_only or not is_loopback(listener.getsockname()[0])
    print(f"The review page is at {address} (Ctrl-C stops it)", flush=True)
    if links_only:
        print("Each rater needs a personal link: shelftalk review invite NAME --url ADDRESS", flush=True)
    # No access log: a personal link's secret is in its path.
    config = uvicorn.Config(make_app(reviews, lexicon_of, links_only=links_only), log_level="warning", access_log=False)
    uvicorn.Server(config).run([listener])
