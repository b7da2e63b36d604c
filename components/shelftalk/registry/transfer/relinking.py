"""Text that names runs, models or snapshots of one store, rewritten for another."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from shelftalk.registry.tracking import Tracker
from shelftalk.storage.files import atomic_write

_ID = r"[0-9a-f]{32}"
_ADDRESS = r"(?P<address>https?://[^\s#()<>\"']{1,200})?"
_RUN_ID = re.compile(rf"\b{_ID}\b")
_RUN_LINK = re.compile(rf"{_ADDRESS}#/experiments/\w+/runs/(?P<run>{_ID})")
_MODEL_LINK = re.compile(rf"{_ADDRESS}#/models/(?P<model>[\w.-]*\w)")
# A whole value, or a whole string inside JSON.
_SNAPSHOT = re.compile(
    rf'(?:^|(?<="))(?:/|s3://)[^"]*?(?P<inside>(?:refresh/)?snapshots/(?:set-aside/)?{_ID}\.parquet)(?P<end>"|$)'
)


@dataclass(frozen=True)
class Relinker:
    tracker: Tracker  # of the new store
    run_ids: Mapping[str, str]  # the new for each old
    model_names: Mapping[str, str]  # likewise

    def text(self, text: str) -> str:
        text = _RUN_LINK.sub(self._run_link, text)
        text = _MODEL_LINK.sub(self._model_link, text)
        return _RUN_ID.sub(lambda found: self.run_ids.get(found[0], found[0]), text)

    def value(self, value: str) -> str:
        """Of a tag, a parameter or an input, which may also be a snapshot's place."""
        return _SNAPSHOT.sub(self._snapshot, self.text(value))

    def values(self, values: Mapping[str, str]) -> dict[str, str]:
        return {name: self.value(value) for name, value in values.items()}

    def rewrite_file(self, file: Path) -> None:
        old = file.read_bytes().decode(errors="surrogateescape")  # so that other bytes stay as they are
        new = self.text(old)
        if new != old:
            with atomic_write(file) as draft:
                draft.write_bytes(new.encode(errors="surrogateescape"))

    def _run_link(self, link: re.Match[str]) -> str:
        if link["run"] not in self.run_ids:
            return link[0]
        return f"{self._address(link)}#/experiments/{self.tracker.experiment_id}/runs/{link['run']}"

    def _model_link(self, link: re.Match[str]) -> str:
        if link["model"] not in self.model_names:
            return link[0]
        return f"{self._address(link)}#/models/{self.model_names[link['model']]}"

    def _address(self, link: re.Match[str]) -> str:
        """A link with no address leads to whichever server shows it, and stays so."""
        return self.tracker.page().partition("#")[0] if link["address"] else ""

    def _snapshot(self, found: re.Match[str]) -> str:
        place = str(self.tracker.workspace.store / found["inside"])
        is_in_json = bool(found["end"])
        return json.dumps(place).removeprefix('"') if is_in_json else place
