"""The command that serves the site for raters and the engineer."""

from argparse import Namespace
from functools import cache, partial

from shelftalk.serving.review_site.server import serve
from shelftalk.serving.review_site.site import Site
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.commands.review import open_reviews
from shelftalk_flows.cli.models import version_lexicon
from shelftalk_flows.config import Config


def review_serve(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    lexicon_of = cache(partial(version_lexicon, config, workspace))
    site = Site(workspace, config, open_reviews(workspace), lexicon_of, arguments.links_only)
    serve(site, arguments.host, arguments.port)
