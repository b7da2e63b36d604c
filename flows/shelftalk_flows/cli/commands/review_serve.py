"""The command that serves the page for raters."""

from argparse import Namespace
from functools import cache, partial

from shelftalk.serving.review_site.server import serve
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.commands.review import open_reviews
from shelftalk_flows.cli.models import version_lexicon
from shelftalk_flows.config import Config


def review_serve(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    lexicon_of = cache(partial(version_lexicon, config, workspace))
    serve(open_reviews(workspace), lexicon_of, arguments.host, arguments.port, links_only=arguments.links_only)
