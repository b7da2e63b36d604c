"""The step that a worker takes before each run. Deployments name it by its path, so it cannot move."""

import os
import platform
from pathlib import Path

from shelftalk.common.errors import InputError

STEP = f"{__name__}.prepare_run"
MARK = "deployed.txt"  # in a workspace: a random word that tells it from a folder with its path on another machine


def prepare_run(variables: dict[str, str], folder: str | None, mark: str | None) -> dict[str, str]:
    """Gives the run the store and the folder of the command that deployed it, whatever the worker's own are."""
    if mark and read_mark(Path(variables["SHELFTALK_WORKSPACE"])) != mark:
        # The run would begin an empty workspace, and publish titles without the champion and the pins.
        raise InputError(
            f"the workspace {variables['SHELFTALK_WORKSPACE']} that was deployed is not on this worker's machine, "
            f"{platform.node()}: start the worker where it is, or deploy again with team.database and team.bucket"
        )
    if folder and not Path(folder).is_dir():
        raise InputError(
            f"this was deployed from {folder}, which is not on this worker's machine, {platform.node()}: "
            "start the worker where it is, or deploy again with s3:// addresses in place of relative paths"
        )
    os.environ.update(variables)
    if folder:
        os.chdir(folder)
    return {"directory": str(Path.cwd())}


def read_mark(workspace: Path) -> str | None:
    file = workspace / MARK
    return file.read_text(errors="replace").strip() if file.is_file() else None
