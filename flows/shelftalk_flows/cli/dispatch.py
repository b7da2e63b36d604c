"""Runs the command that was chosen, with its settings and its workspace."""

from argparse import Namespace
from importlib import import_module

from shelftalk.lifecycle.loading.index import update_index
from shelftalk.storage.outage import raise_outage
from shelftalk.storage.workspace import tell_if_mlflow_variable_is_unused
from shelftalk_flows.config import Setup


def run_command(arguments: Namespace) -> int:
    """Returns the exit code."""
    setup = Setup(config=arguments.config, settings=arguments.set, workspace=arguments.workspace)
    config, workspace = setup.load()
    tell_if_mlflow_variable_is_unused(workspace)
    module = import_module(f"shelftalk_flows.cli.commands.{arguments.module}")
    command = getattr(module, arguments.function)
    try:
        code = command(arguments, config, workspace) or 0
    except Exception as error:
        raise_outage(error, config.team)
        raise
    if not arguments.only_reads:
        update_index(workspace)
    return code
