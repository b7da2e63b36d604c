"""Shelftalk: product titles that can be said aloud. `load` and `InputError` are the public names."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from shelftalk.common.errors import InputError

if TYPE_CHECKING:
    from shelftalk.core.model import Model

__all__ = ["InputError", "load"]
__version__ = "0.1.0"

# Libraries read these when they are imported, so they are set before any is. A user's own value wins.
NO_CALLS_HOME = {
    "DO_NOT_TRACK": "1",
    "HF_EVALUATE_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "ORT_DISABLE_TELEMETRY": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
}
for _name, _value in NO_CALLS_HOME.items():
    os.environ.setdefault(_name, _value)


def load(task: str, model: str | int = "champion", *, workspace: str | Path | None = None) -> "Model":
    """A model whose `predict` takes a list of dicts and returns one output row for each.

    `model` is "champion", "challenger", a version number or a system's name. SHELFTALK_DATABASE and
    SHELFTALK_BUCKET name a team's store.
    """
    # Here, since every import of a part of Shelftalk runs this file first, and `--help` must be instant.
    from shelftalk.lifecycle.loading.references import load_reference
    from shelftalk.storage.workspace import Workspace
    from shelftalk.tasks.table import get_task

    return load_reference(get_task(task), str(model), Workspace.at(workspace))
