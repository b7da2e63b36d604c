"""A folder for files on their way into or out of a backup."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from shelftalk.storage.files import draft_in


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Only its owner can enter it. It is removed after the block, or after a kill by the next one in `parent`."""
    with draft_in(parent) as folder:
        folder.mkdir(0o700)
        yield folder
