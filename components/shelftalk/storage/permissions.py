"""Who may read a stored file is for the user's umask to say."""

import stat
from pathlib import Path

_READ_AND_WRITE = 0o666


def follow_umask(new_folder: Path) -> None:
    """For all that it holds: safetensors writes for the owner alone, and a copy keeps the mode of its source.

    The umask is read from the folder's own mode, as `os.umask` would change it for all threads.
    """
    mode = stat.S_IMODE(new_folder.stat().st_mode)
    for path in new_folder.rglob("*"):
        path.chmod(mode if path.is_dir() else mode & _READ_AND_WRITE)
