"""Writes a model to a folder, whole or not at all.

Only the saved model and the pins' titles leave. The rest of a version's package has paths of the machine that made it.
"""

import json
import shutil
from pathlib import Path

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.lifecycle.handover.destination import cannot_write, put_in_place
from shelftalk.lifecycle.handover.machine_paths import leave_out_paths
from shelftalk.lifecycle.handover.readme import CONSTRAINTS, README, readme
from shelftalk.registry.environment import installed_pins, installed_wheel, stored_wheels, write_wheels
from shelftalk.registry.exported import PINS, ExportedModel, write_contents
from shelftalk.registry.version import MODEL_FOLDER
from shelftalk.storage.files import draft_in
from shelftalk.storage.permissions import follow_umask


def export_model(model: Model, folder: Path, *, is_champion: bool, model_labelled: str = "") -> None:
    """`model` has its pins and marks, and `folder` is from `find_destination`. `model_labelled` is the version's."""
    try:
        with draft_in(folder.parent) as draft:
            draft.mkdir()
            _write_model(model, draft)
            had_paths = leave_out_paths(draft / MODEL_FOLDER)
            _write_instructions(draft, readme(model, is_champion=is_champion, model_labelled=model_labelled))
            write_contents(draft, model)
            _check_copy(model, draft, had_paths)
            put_in_place(draft, folder, model.task)
    except OSError as error:
        raise cannot_write(folder, error) from None


def _write_model(model: Model, folder: Path) -> None:
    if model.folder:
        # The very files, because saving a loaded network again could round it otherwise.
        shutil.copytree(model.folder, folder / MODEL_FOLDER)
        follow_umask(folder)  # the originals may be read-only
    else:
        model.save(folder / MODEL_FOLDER)
    (folder / PINS).write_text(json.dumps(dict(model.pins), indent=1, sort_keys=True))


def _check_copy(model: Model, folder: Path, had_paths: bool) -> None:
    """So that a fault shows here, and not at the receiver's."""
    probes = model.task.probes
    try:
        copy = ExportedModel.open(folder).load(probe=False)
        fault = "" if copy.predict(probes) == model.predict(probes) else "its copy writes other rows"
    except InputError as error:
        fault = str(error)
    if fault and had_paths:
        fault = "it still reads a path in its settings. Its system must save all that it needs in the model's folder"
    if fault:
        raise InputError(f"cannot export {model.name}: {fault}")


def _write_instructions(folder: Path, page: str) -> None:
    # The installed code, and not the code that trained the version: the rows at home are written by this one.
    shelftalk = installed_wheel()
    plugins = stored_wheels(folder / MODEL_FOLDER)
    write_wheels([shelftalk, *plugins], folder)
    versions = installed_pins(*(wheel.distribution for wheel in plugins))
    (folder / CONSTRAINTS).write_text("".join(f"{line}\n" for line in versions))
    (folder / README).write_text(page, encoding="utf-8")
