"""Tells a reference to an exported folder from a model's name. A name always wins, and a path is always a folder."""

import os
import shlex
import warnings
from collections.abc import Collection
from pathlib import Path

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.loading.index import TaskIndex
from shelftalk.registry.exported import CONTENTS
from shelftalk.storage.s3 import locate
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.table import TASKS


def exported_folder(reference: str, workspace: Workspace, aliases: Collection[str]) -> Path | None:
    """None if the reference is a name. The `aliases` are names even while they are not set."""
    if not is_path(reference):
        if not os.path.lexists(reference):
            return None
        if reference in aliases or _is_name(reference, workspace):
            _warn_if_hidden(reference)
            return None
    folder = locate(reference)
    if not isinstance(folder, Path):
        raise InputError(f"an exported model is loaded from a folder on this machine: copy {folder} here first")
    return folder.absolute()


def is_path(reference: str) -> bool:
    return "/" in reference or os.sep in reference or reference in (os.curdir, os.pardir)


def is_export(reference: str) -> bool:
    """Whether, read as a path, it leads to an exported model."""
    return os.path.lexists(Path(reference, CONTENTS))


def as_reference(folder: str) -> str:
    """For a command line, where it must not be taken for a name."""
    return shlex.quote(folder if is_path(folder) else f"./{folder}")


def _is_name(reference: str, workspace: Workspace) -> bool:
    """In any task, as `serve` has one reference for all."""
    if reference.isdigit() or any(reference in task.system_names() for task in TASKS.values()):
        return True
    # It may still be a person's own alias, or a system whose package is not installed.
    for task in TASKS.values():
        registered = TaskIndex(task, workspace).registered()
        if reference in registered.aliases or any(version.system == reference for version in registered.versions):
            return True
    return False


def _warn_if_hidden(name: str) -> None:
    if is_export(name):
        advice = f"for the exported model in the folder of that name, write {as_reference(name)}"
        warnings.warn(f"'{name}' is taken as a model's name: {advice}", stacklevel=2)
