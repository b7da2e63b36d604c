"""The encoder that a training starts from, in a form that every machine of a team can find."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from shelftalk.core.task import Task
from shelftalk.storage.files import digest_files
from shelftalk.storage.workspace import Workspace
from shelftalk.training.context import RunContext
from shelftalk.training.settings import TrainingSettings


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


def check_encoder_of(settings: TrainingSettings, task: Task, named: Sequence[str] = ()) -> None:
    """Refuses an unusable encoder, if a system that would be trained uses one. It needs no data and no workspace."""
    systems = [task.system(name) for name in settings.chosen_systems(task, named)]
    uses_ebert = any(system.uses_ebert for system in systems)
    if uses_ebert or any(system.uses_bert for system in systems):
        check_encoder_setting(settings, uses_ebert=uses_ebert)


def check_encoder_setting(settings: TrainingSettings, *, uses_ebert: bool = True) -> None:
    from shelftalk.nn.encoder.checking import check_encoder  # transformers takes seconds to import

    check_encoder(settings.encoder, for_pretraining=uses_ebert and settings.pretraining.steps > 0)


def base_encoder(context: RunContext, *, uses_ebert: bool = True) -> Encoder:
    """A folder is known by what it holds, and a hub model by its name."""
    check_encoder_setting(context.settings, uses_ebert=uses_ebert)
    named = context.settings.encoder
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
