"""Where people can look at a run in MLflow."""

import os

from shelftalk.registry.tracking import Tracker

ADDRESS_VARIABLE = "SHELFTALK_MLFLOW_ADDRESS"  # `up` sets it for the MLflow that it serves


def mlflow_page(tracker: Tracker, run_id: str = "") -> str | None:
    """None if no server shows the store."""
    address = tracker.workspace.team.mlflow or os.environ.get(ADDRESS_VARIABLE)
    return tracker.page(address, run_id) if address else None
