"""Who made a run, and with which code. MLflow's UI knows the names of the last two tags."""

import getpass
import os
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from shelftalk import __version__

_SECONDS_FOR_GIT = 10


def provenance_tags() -> dict[str, str]:
    tags = {"shelftalk_version": __version__, "mlflow.user": _user()}
    # Shelftalk's own checkout, or the project that it is installed in or run from.
    if commit := _commit_at(Path(__file__).parent) or _commit_at(Path.cwd()):
        tags["mlflow.source.git.commit"] = commit
    return tags


def _user() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return os.environ.get("MLFLOW_TRACKING_USERNAME") or getpass.getuser()
    return "unknown"


@cache
def _commit_at(folder: Path) -> str:
    """Empty outside a repository, or without git."""
    with suppress(OSError, subprocess.SubprocessError):
        command = ["git", "rev-parse", "HEAD"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True, timeout=_SECONDS_FOR_GIT)
        return done.stdout.strip()
    return ""
