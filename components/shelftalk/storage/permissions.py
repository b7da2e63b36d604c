"""Who may read a stored file is for the user's umask to say.

safetensors writes for the owner alone, and a copy keeps the mode of its source. The umask is read from the mode of a
new file or folder, because `os.umask` would change it for all threads.
"""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_READ_AND_WRITE = 0o666


def follow_umask(new_folder: Path) -> None:
    """Gives all that is in the folder the mode of a new file or folder."""
    mode = stat.S_IMODE(new_folder.stat().st_mode)
    for path in new_folder.rglob("*"):
        path.chmod(mode if path.is_dir() else mode & _READ_AND_WRITE)


@contextmanager
def following_umask(file: Path) -> Iterator[None]:
    """The file that the block writes gets the mode that `open` would have given it."""
    file.touch()
    mode = stat.S_IMODE(file.stat().st_mode)
    yield
    file.chmod(mode)
