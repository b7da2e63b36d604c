"""Runs and versions as a backup holds them. They are part of its format, so a new field needs a default."""

import json
from collections.abc import Iterable
from pathlib import PurePath
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

_HIGHEST_NUMBER = 1_000_000

RunId = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
VersionNumber = Annotated[int, Field(ge=1, le=_HIGHEST_NUMBER)]


class Portable(BaseModel):
    """What a backup holds as JSON."""

    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings")  # JSON has no NaN, and a metric may be one


class MetricPoint(NamedTuple):
    step: int
    time: int
    value: float


class PortableInput(Portable):
    name: str
    digest: str
    source_type: str
    source: str
    tags: dict[str, str]


class PortableRun(Portable):
    """Times are milliseconds since 1970."""

    id: RunId
    name: str
    status: Literal["FINISHED", "FAILED", "KILLED"]
    started: int
    ended: int
    tags: dict[str, str] = {}
    params: dict[str, str] = {}
    metrics: dict[str, list[MetricPoint]] = {}
    inputs: list[PortableInput] = []


class PortableVersion(Portable):
    number: VersionNumber
    run_id: RunId  # which has its files
    description: str
    tags: dict[str, str]

    def snapshots(self) -> set[str]:
        """The file names of those that its tags name."""
        datasets = [json.loads(self.tags.get(tag) or "{}") for tag in ("dataset", "latest_dataset")]
        return {PurePath(path).name for dataset in datasets for path in dataset.values() if path}


class PortableModel(Portable):
    name: str  # in the store that it came from, for the links to it
    description: str = ""
    tags: dict[str, str] = {}
    versions: list[PortableVersion] = []
    aliases: dict[str, VersionNumber] = {}
    last_number: Annotated[int, Field(ge=0, le=_HIGHEST_NUMBER)] = 0  # even if that version has been deleted


def snapshots_of(models: Iterable[PortableModel]) -> list[str]:
    """The file names of those that their versions were made from."""
    names: set[str] = set()
    for model in models:
        for version in model.versions:
            names |= version.snapshots()
    return sorted(names)
