"""What lies where in a backup, which is a zip archive.

It holds no database of MLflow's or Optuna's, so their releases do not change it. Every format stays readable.
"""

import re
from datetime import datetime
from typing import Annotated, Any, Final, Literal

from pydantic import Field

from shelftalk.registry.transfer.portable import Portable, PortableModel, RunId
from shelftalk.registry.version import PACKAGE_FOLDER

FORMAT = 1
KIND: Final = "shelftalk backup"

MANIFEST = "backup.json"
CONTENTS = "contents.json"
REVIEWS = "reviews"  # a file of JSON lines for each table
SEARCHES = "searches"  # a file for each
ENCODERS = "encoders"  # a folder for each eBERT, under the key of its stage
STAGE_RESULT = "result.json"  # in such a folder
STORE = "store"  # snapshots and the state of `refresh`, at their places in a store

# Places in a store.
REFRESH_STATE = "refresh/state.json"
REFRESH_SNAPSHOTS = "refresh/snapshots"
SNAPSHOT = re.compile(r"(?:refresh/)?snapshots/(?:set-aside/)?\w+\.parquet")


def run_record(run_id: str) -> str:
    return f"runs/{run_id}/run.json"


def run_files(run_id: str) -> str:
    return f"runs/{run_id}/files"


def package_description(run_id: str) -> str:
    """A file that every version has."""
    return f"{run_files(run_id)}/{PACKAGE_FOLDER}/MLmodel"


class Manifest(Portable):
    kind: Literal["shelftalk backup"]
    format: int
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    shelftalk: str  # the release that wrote it
    created: datetime
    files: dict[str, str]  # the SHA-256 of every other file


class Contents(Portable):
    models: dict[str, PortableModel]  # by task
    runs: list[RunId]  # the oldest first
    reviews_format: int
    reviews_rows: dict[str, int]  # by table


class PortableRange(Portable):
    low: int | float
    high: int | float
    log: bool


class PortableTrial(Portable):
    values: dict[str, Any]
    folds: Annotated[list[float], Field(min_length=1)]
    seconds: float


class PortableSearch(Portable):
    name: str
    space: dict[str, PortableRange | list[Any]]
    trials: dict[int, PortableTrial]  # by number
