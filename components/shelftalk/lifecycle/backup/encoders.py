"""The pretrained encoders in a backup. They are a cache, but one that takes hours to make again."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from shelftalk.lifecycle.backup.archive import ArchiveReader, ArchiveWriter
from shelftalk.lifecycle.backup.layout import ENCODERS, STAGE_RESULT
from shelftalk.registry.transfer.relinking import Relinker
from shelftalk.storage.workspace import Workspace

_STAGE = "pretrain"
# A score is kept under its version's run, so the restored versions never meet one with an old id.
_STAGES_THAT_NAME_RUNS = (_STAGE, "search")


def add_encoder(archive: ArchiveWriter, workspace: Workspace, key: str) -> None:
    """If it is an eBERT that the cache still has."""
    if stage := workspace.stages.finished(_STAGE, key):
        archive.add_folder(f"{ENCODERS}/{key}", stage.folder)


def encoder_keys(archive: ArchiveReader) -> set[str]:
    return {name.partition("/")[0] for name in archive.names_in(ENCODERS)}


def restore_encoders(archive: ArchiveReader, workspace: Workspace, relinker: Relinker) -> None:
    _relink_cached_stages(workspace, relinker)
    for key in encoder_keys(archive):
        workspace.stages.run(_STAGE, key, partial(_unpack, archive, key, relinker), share=True)


def _unpack(archive: ArchiveReader, key: str, relinker: Relinker, folder: Path) -> dict[str, Any]:
    archive.extract_folder(f"{ENCODERS}/{key}", folder)
    return dict(json.loads(relinker.text((folder / STAGE_RESULT).read_text())))


def _relink_cached_stages(workspace: Workspace, relinker: Relinker) -> None:
    """The folder in which the work was done may now be the cache of a team's store."""
    for stage in _STAGES_THAT_NAME_RUNS:
        for file in workspace.root.glob(f"stages/{stage}-*/{STAGE_RESULT}"):
            relinker.rewrite_file(file)
