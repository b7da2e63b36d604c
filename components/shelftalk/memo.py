"""Titles that one model has already written, on disk, so that a stopped or repeated run does not write them again."""

import json
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from shelftalk.files import whole


class Memo:
    """By the digest of their source. It is a cache: losing it costs only time."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._files = folder, list(folder.glob("*.tsv"))
        # As JSON, which takes a third of the memory. An entry moves to `_used` when it is asked for.
        self._stored: dict[str, str] = {}
        self._used: dict[str, str] = {}
        self.added = 0
        for path in self._files:
            with path.open() as file:
                self._stored.update(line.partition("\t")[::2] for line in file)

    def __contains__(self, source: str) -> bool:
        return source in self._used or source in self._stored

    def __getitem__(self, source: str) -> dict[str, Any]:
        if source in self._stored:
            self._used[source] = self._stored.pop(source)
        output: dict[str, Any] = json.loads(self._used[source])
        return output

    def add(self, outputs: Mapping[str, Mapping[str, Any]]) -> None:
        if lines := {source: json.dumps(output) + "\n" for source, output in outputs.items()}:
            self._files.append(self._write(lines.items()))
            self._used |= lines
            self.added += len(lines)

    def drop_unused(self) -> None:
        if self._stored or len(self._files) > 1:
            old, self._files, self._stored = self._files, [self._write(self._used.items())], {}
            for path in old:
                path.unlink(missing_ok=True)

    def _write(self, lines: Iterable[tuple[str, str]]) -> Path:
        with whole(path := self._folder / f"{uuid.uuid4().hex}.tsv") as draft, draft.open("w") as file:
            file.writelines(f"{source}\t{line}" for source, line in lines)
        return path
