"""Shelftalk: product titles that can be said aloud. The names in `__all__` are public.

`load` and `InputError` are for using a model. The others are for writing a system in a package of your own.
"""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from shelftalk.common.errors import InputError

if TYPE_CHECKING:
    from shelftalk.common.settings import Settings
    from shelftalk.core.model import Model
    from shelftalk.core.results import Candidate, Candidates, Judgement
    from shelftalk.core.system import Job, Range, System
    from shelftalk.data.rows import Row
    from shelftalk.nn.settings import Training
    from shelftalk.tasks.voice.systems.paper.source import source_text
    from shelftalk.text.lexicon import Lexicon
    from shelftalk.training.plugin_networks import train_network

__all__ = [
    "Candidate",
    "Candidates",
    "InputError",
    "Job",
    "Judgement",
    "Lexicon",
    "Range",
    "Row",
    "Settings",
    "System",
    "Training",
    "load",
    "source_text",
    "train_network",
]
__version__ = "0.1.0"

# Each is imported on first use. Every import of a part of Shelftalk runs this file, and `--help` must be instant.
PUBLIC_MODULES = {
    "Candidate": "shelftalk.core.results",
    "Candidates": "shelftalk.core.results",
    "Job": "shelftalk.core.system",
    "Judgement": "shelftalk.core.results",
    "Lexicon": "shelftalk.text.lexicon",
    "Range": "shelftalk.core.system",
    "Row": "shelftalk.data.rows",
    "Settings": "shelftalk.common.settings",
    "System": "shelftalk.core.system",
    "Training": "shelftalk.nn.settings",
    "source_text": "shelftalk.tasks.voice.systems.paper.source",
    "train_network": "shelftalk.training.plugin_networks",
}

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


if not TYPE_CHECKING:  # or a type checker would let any misspelled name pass

    def __getattr__(name):
        if name not in PUBLIC_MODULES:
            raise AttributeError(f"module 'shelftalk' has no attribute '{name}'")
        return getattr(import_module(PUBLIC_MODULES[name]), name)


def load(task: str, model: str | int | Path = "champion", *, workspace: str | Path | None = None) -> "Model":
    """A model whose `predict` takes a list of dicts and returns one output row for each.

    `model` is "champion", "challenger", a version number, a system's name, or a folder that `shelftalk export` wrote.
    A `Path` always means a folder. SHELFTALK_MLFLOW names an MLflow server, and SHELFTALK_DATABASE and
    SHELFTALK_BUCKET a team's store.
    """
    from shelftalk.lifecycle.loading.references import load_reference
    from shelftalk.storage.workspace import Workspace
    from shelftalk.tasks.table import get_task

    reference = model.absolute() if isinstance(model, Path) else model  # or Path("rules") would be the system
    return load_reference(get_task(task), str(reference), Workspace.at(workspace))
