"""A Dask worker must run the same plug-ins as the command. Those that the command does not use may differ."""

from collections.abc import Mapping

from shelftalk.core.plugins import PluginError, imported_distributions
from shelftalk.storage.code_digest import distribution_digest
from shelftalk.storage.distributions import is_installed, with_private_dependencies


def plugins_in_use() -> dict[str, str]:
    """For the command to send: the digest of each distribution."""
    names = [name for used in sorted(imported_distributions) for name in with_private_dependencies(used)]
    return {name: distribution_digest(name) for name in names}


def check_worker(of_the_command: Mapping[str, str]) -> None:
    for name, expected in of_the_command.items():
        if not is_installed(name):
            raise PluginError(f"a Dask worker lacks the package {name}: install it there, and restart the worker")
        if distribution_digest(name) != expected:
            raise PluginError(f"a Dask worker runs another {name} than this command: install the same, and restart it")
