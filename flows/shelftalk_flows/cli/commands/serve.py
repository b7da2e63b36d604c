"""The command that serves the HTTP API."""

from argparse import Namespace

from shelftalk.serving.api import server
from shelftalk.serving.api.models import Models
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS
from shelftalk_flows.config import Config


def serve(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    own_words = {name: lexicon for name, task in TASKS.items() if (lexicon := config.own_lexicon(task))}
    models = Models(workspace, arguments.model, own_words)
    server.serve(models, arguments.host, arguments.port, config.serve)
