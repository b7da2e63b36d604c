"""The command that serves the site for raters and the engineer."""

from argparse import Namespace
from functools import cache, partial

from shelftalk.lifecycle.review.database import Reviews
from shelftalk.serving.review_site.server import serve
from shelftalk.serving.review_site.site import Site
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.commands.review import open_reviews
from shelftalk_flows.cli.models import version_lexicon
from shelftalk_flows.config import Config
from shelftalk_flows.runtime.mlflow_page import mlflow_address


def review_serve(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    lexicon_of = cache(partial(version_lexicon, config, workspace))
    # Before any training, Overview says how to begin, and Titles may have an output of `rules`.
    reviews = Reviews(workspace) if workspace.root.is_dir() else open_reviews(workspace)
    site = Site(workspace, config, reviews, lexicon_of, arguments.links_only, mlflow_address(workspace))
    serve(site, arguments.host, arguments.port)
