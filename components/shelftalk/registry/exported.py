"""The folder that `shelftalk export` writes, and loading the model in it. This module does not import MLflow."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.registry.version import MODEL_FOLDER
from shelftalk.storage.files import check_format, checksum, digest
from shelftalk.tasks.table import TASKS

FORMAT = 1
CONTENTS = "shelftalk-export.json"
PINS = "pins.json"
_LEFT_BY_FILE_BROWSERS = (".DS_Store", "Thumbs.db", "desktop.ini")
_APPLE_METADATA = "._"  # macOS puts such a file beside each file of an archive


class Contents(BaseModel):
    """What the file CONTENTS holds."""

    model_config = ConfigDict(frozen=True, strict=True)

    format: int = FORMAT
    task: str
    system: str
    version: int | None  # in the registry that it came from
    marks: list[str]
    files: dict[str, str]  # every other file's path in the folder, and its SHA-256


@dataclass(frozen=True)
class ExportedModel:
    folder: Path
    contents: Contents

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Reads only the list of contents, which is quick enough to do again and again."""
        try:
            if not (folder / CONTENTS).is_file():
                raise InputError(_why_no_export(folder))
            stored = json.loads((folder / CONTENTS).read_bytes())
            check_format(stored["format"], FORMAT, f"the export in {folder}")
            return cls(folder, Contents.model_validate(stored))
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"cannot read {folder / CONTENTS}: {error.strerror}") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise _damaged(folder, f"{CONTENTS} cannot be read") from None

    @property
    def digest(self) -> str:
        """Of all that the model's outputs depend on."""
        return digest(self.contents.version, self.contents.marks, _needed_to_run(self.contents.files))

    def load(self, *, probe: bool = True) -> Model:
        """With the name and the pins that it had when it was exported."""
        contents = self.contents
        if contents.task not in TASKS:
            raise InputError(f"{self.folder} is for the task '{contents.task}', which this Shelftalk lacks: upgrade it")
        try:
            self._check_files()
            pins = self._read_pins()
            model = self._load_saved(probe)
        except OSError as error:
            raise InputError(f"cannot read the export in {self.folder}: {error}") from None
        if self.open(self.folder).digest != self.digest:  # or some files could be of the new one
            raise InputError(f"the export in {self.folder} was replaced while it was being read: try again")
        return replace(model, marks=tuple(contents.marks), pins=pins, export_digest=self.digest)

    def _check_files(self) -> None:
        """A system does without some of its files, so a missing or stray one could change titles with no error."""
        listed = _needed_to_run(self.contents.files)
        found = files_in(self.folder, MODEL_FOLDER)
        if (self.folder / PINS).is_file():
            found.append(PINS)
        for name in sorted({*listed, *found}):
            if name not in found:
                raise _damaged(self.folder, f"{name} is missing")
            if name not in listed:
                raise _damaged(self.folder, f"{name} does not belong to it")
            if checksum(self.folder / name) != listed[name]:
                raise _damaged(self.folder, f"{name} has changed or is cut short")

    def _read_pins(self) -> dict[str, str]:
        try:
            return TypeAdapter(dict[str, str]).validate_json((self.folder / PINS).read_bytes())
        except ValidationError:
            raise _damaged(self.folder, f"{PINS} cannot be read") from None

    def _load_saved(self, probe: bool) -> Model:
        try:
            model = Model.load(self.folder / MODEL_FOLDER, TASKS, self.contents.version, probe=probe)
        except InputError as error:
            raise InputError(f"cannot load the export in {self.folder}: {error}") from None
        except Exception as error:  # another program wrote the files, and each library has its own errors
            raise _damaged(self.folder, f"its model does not load ({type(error).__name__}: {error})") from error
        if (model.task.name, model.system_name) != (self.contents.task, self.contents.system):
            raise _damaged(self.folder, f"its model is not the one that {CONTENTS} names")
        return model


def write_contents(folder: Path, model: Model) -> None:
    """Last, as it lists all that the folder holds."""
    contents = Contents(
        task=model.task.name,
        system=model.system_name,
        version=model.version,
        marks=list(model.marks),
        files={name: checksum(folder / name) for name in files_in(folder)},
    )
    (folder / CONTENTS).write_text(contents.model_dump_json(indent=1), encoding="utf-8")


def files_in(folder: Path, part: str = "") -> list[str]:
    """The paths of the files under `part`, as CONTENTS writes them."""
    files = [path for path in (folder / part).rglob("*") if path.is_file() and not is_litter(path)]
    return sorted(file.relative_to(folder).as_posix() for file in files)


def is_litter(path: Path) -> bool:
    """Whether it is a file that an operating system leaves in a folder, and no person's work."""
    return path.name in _LEFT_BY_FILE_BROWSERS or path.name.startswith(_APPLE_METADATA)


def _needed_to_run(files: Mapping[str, str]) -> dict[str, str]:
    """Whoever has installed Shelftalk may delete the wheels and the README."""
    return {name: found for name, found in files.items() if name == PINS or name.startswith(f"{MODEL_FOLDER}/")}


def _why_no_export(folder: Path) -> str:
    if not folder.exists():
        return f"there is no folder {folder}"
    if not folder.is_dir():
        return f"{folder} is a file: give the folder that `shelftalk export` wrote, unpacked"
    for nearby in (folder.parent / CONTENTS, *folder.glob(f"*/{CONTENTS}")):
        if nearby.is_file():
            return f"{folder} is not an exported model, but {nearby.parent} is"
    return f"{folder} is not a folder that `shelftalk export` wrote, or only a part of one: it has no {CONTENTS}"


def _damaged(folder: Path, fault: str) -> InputError:
    return InputError(f"the export in {folder} is damaged: {fault}. Copy or export it again")
