"""Where the copies of a task's outputs lie. Only the last one of each command is kept.

A copy is compressed JSON Lines: a `Heading`, and then an `Entry` for each row of the output.
"""

import re
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from shelftalk.core.results import Status
from shelftalk.storage.s3 import Place
from shelftalk.storage.workspace import Workspace

Command = Literal["refresh", "generate"]
COMMANDS: tuple[Command, ...] = get_args(Command)
FOLDER = "current-titles"

# With the format's number, so that a release takes no notice of copies that it cannot read.
_SUFFIX = ".1.jsonl.gz"
_TIME = "%Y%m%dT%H%M%S%fZ"
_NAME = re.compile(r"[a-z]+-(?P<time>\d{8}T\d{12}Z)-[0-9a-f]+")


class Heading(NamedTuple):
    input: str
    output: str
    model: str
    max_words: int | None
    exported: bool  # whether the model is an exported folder, which does not serve the workspace's pins


class Entry(NamedTuple):
    key: str  # the product's id
    cells: list[list[str]]  # the task's inputs, for each row that the title was written from
    earlier_source: str  # another digest that the product's pin may be stored under
    title: str
    confidence: float
    status: Status
    reason: str


@dataclass(frozen=True)
class Copy:
    """Its name is never used again, so it tells one output from the next."""

    task: str
    command: Command
    path: Place

    @property
    def name(self) -> str:
        return self.path.name.removesuffix(_SUFFIX)

    @property
    def written_at(self) -> datetime:
        match = _NAME.fullmatch(self.name)
        assert match
        return datetime.strptime(match["time"], _TIME).replace(tzinfo=UTC)


def local_folder(workspace: Workspace, task: str) -> Path:
    return workspace.root / FOLDER / task


def folder_of(workspace: Workspace, task: str, command: Command) -> Place:
    """A team shares the titles of `refresh`, which may run on any machine. Those of `generate` are one person's."""
    return workspace.store / FOLDER / task if command == "refresh" else local_folder(workspace, task)


def new_copy(workspace: Workspace, task: str, command: Command) -> Copy:
    name = f"{command}-{datetime.now(UTC).strftime(_TIME)}-{uuid.uuid4().hex[:8]}"
    return Copy(task, command, folder_of(workspace, task, command) / f"{name}{_SUFFIX}")


def copies_by(workspace: Workspace, task: str, command: Command) -> list[Copy]:
    """The oldest first. There are several only if two commands ended at the same moment."""
    paths = folder_of(workspace, task, command).rglob(f"{command}-*{_SUFFIX}")
    found = (Copy(task, command, path) for path in paths)
    return sorted((copy for copy in found if _NAME.fullmatch(copy.name)), key=lambda copy: copy.name)


def current_copies(workspace: Workspace, task: str) -> list[Copy]:
    """The last one of each command, the newest first."""
    last = [found[-1] for command in COMMANDS if (found := copies_by(workspace, task, command))]
    return sorted(last, key=lambda copy: copy.written_at, reverse=True)
