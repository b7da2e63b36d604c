"""Titles that one model has already written, on disk, so that a stopped or repeated run does not write them again."""

import json
import os
import uuid
from collections.abc import Mapping
from pathlib import Path

from shelftalk.core.model import Model
from shelftalk.core.results import Title
from shelftalk.storage.files import atomic_write, digest
from shelftalk.training.keys import serving_code


def model_key(model: Model) -> str:
    """A digest of all that the model's titles depend on, but their input. It names the cache's folder."""
    origin = model.export_digest or model.run_id
    made = (model.system_name, origin, model.settings.model_dump(), model.lexicon.model_dump())
    plain = bool(os.environ.get("SHELFTALK_PLAIN"))  # torch writes some titles otherwise than ONNX Runtime
    return digest(*made, plain, serving_code(model.task, model.system_name))


class TitleCache:
    """By the cache key of their item. Losing it costs only time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files = list(folder.glob("*.tsv"))
        # As JSON, which takes a third of the memory. An entry moves to `_used` when it is asked for.
        self._stored: dict[str, str] = {}
        self._used: dict[str, str] = {}
        self.added = 0
        for path in self._files:
            with path.open() as file:
                for line in file:
                    key, _, title = line.partition("\t")
                    self._stored[key] = title

    def __contains__(self, key: str) -> bool:
        return key in self._used or key in self._stored

    def __getitem__(self, key: str) -> Title:
        if key in self._stored:
            self._used[key] = self._stored.pop(key)
        return Title(*json.loads(self._used[key]))

    def add(self, titles: Mapping[str, Title]) -> None:
        if not titles:
            return
        lines = {key: json.dumps(title) + "\n" for key, title in titles.items()}
        self._files.append(self._write(lines))
        self._used |= lines
        self.added += len(lines)

    def drop_unused(self) -> None:
        if not self._stored and len(self._files) <= 1:
            return
        old_files = self._files
        self._files = [self._write(self._used)]
        self._stored = {}
        for path in old_files:
            path.unlink(missing_ok=True)

    def _write(self, lines: Mapping[str, str]) -> Path:
        path = self._folder / f"{uuid.uuid4().hex}.tsv"
        with atomic_write(path) as draft, draft.open("w") as file:
            file.writelines(f"{key}\t{line}" for key, line in lines.items())
        return path
