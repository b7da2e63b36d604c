"""The command that serves the site for raters and the engineer."""

from argparse import Namespace
from functools import cache, partial

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.serving.review_site.server import serve
from shelftalk.serving.review_site.site import Site
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.models import version_lexicon
from shelftalk_flows.config import Config
from shelftalk_flows.runtime.mlflow_page import mlflow_address


def review_serve(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    lexicon_of = cache(partial(version_lexicon, config, workspace))
    # Before any training, Overview says how to begin, and Titles may have an output of `rules`.
    if not (workspace.root.is_dir() or workspace.has("mlflow") or workspace.has("reviews")):
        raise InputError(
            f"nothing is trained in the workspace {workspace.root}. "
            "To fix titles without training, make that folder and run `generate` again"
        )
    site = Site(workspace, config, Reviews(workspace), lexicon_of, arguments.links_only, mlflow_address(workspace))
    serve(site, arguments.host, arguments.port)
