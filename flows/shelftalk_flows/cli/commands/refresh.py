"""The command that brings a catalog's titles up to date."""

from argparse import Namespace

from shelftalk.lifecycle.refresh.files import open_files
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli.prefect_setup import prefect_flow
from shelftalk_flows.config import Config


def refresh(arguments: Namespace, config: Config, workspace: Workspace) -> None:
    open_files(config, arguments.catalog, arguments.listings, arguments.output)  # to refuse them before Prefect starts
    with prefect_flow("refresh:refresh_flow", arguments, workspace) as flow:
        refreshed = flow(arguments.catalog, arguments.listings, arguments.output, accept=arguments.accept)
    print(refreshed.report, end="")
