"""Where people can look at a run in MLflow."""

import os
from typing import TYPE_CHECKING

from shelftalk.storage.workspace import Workspace

if TYPE_CHECKING:
    from shelftalk.registry.tracking import Tracker

ADDRESS_VARIABLE = "SHELFTALK_MLFLOW_ADDRESS"  # `up` sets it for the MLflow that it serves


def mlflow_address(workspace: Workspace) -> str | None:
    """None if no server is known to show the store."""
    return workspace.team.mlflow or os.environ.get(ADDRESS_VARIABLE)


def mlflow_page(tracker: "Tracker", run_id: str = "") -> str | None:
    address = mlflow_address(tracker.workspace)
    return tracker.page(address, run_id) if address else None
