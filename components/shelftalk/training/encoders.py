"""The encoder that a training starts from, in a form that every machine of a team can find."""

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from shelftalk.nn.encoder.files import check_encoder
from shelftalk.storage.files import digest_files
from shelftalk.storage.workspace import Workspace
from shelftalk.training.context import RunContext


@dataclass(frozen=True)
class Encoder:
    identity: str
    named: str = ""  # a hub name or the user's folder
    stage: str = ""  # or else the stage that holds it

    def location(self, workspace: Workspace) -> str:
        if not self.stage:
            return self.named
        stage = workspace.stages.finished(self.stage, self.identity)
        if stage is None:
            raise RuntimeError("the encoder was deleted while it was in use: run the command again")
        return str(stage.folder)


def base_encoder(context: RunContext) -> Encoder:
    """A folder is known by what it holds, and a hub model by its name."""
    named = context.settings.encoder
    check_encoder(named)
    if not Path(named).is_dir():
        return Encoder(named, named)
    identity = digest_files(Path(named))
    if not context.workspace.team.dask:
        return Encoder(identity, named)
    context.workspace.stages.run("encoder", identity, partial(_copy, named), share=True)
    return Encoder(identity, stage="encoder")


def _copy(source: str, folder: Path) -> dict[str, Any]:
    shutil.copytree(source, folder, dirs_exist_ok=True)
    return {}
