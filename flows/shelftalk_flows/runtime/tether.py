"""Servers that must not outlive the command that started them, even if it is killed outright."""

import subprocess


def tether(target: int) -> subprocess.Popen[bytes]:
    """Ends the process `target`, or the group `-target`, when this process ends or closes the result's `stdin`."""
    # The shell waits in `read` until its input is closed. The system closes it however this process ends.
    command = ["sh", "-c", 'read _; kill -s TERM -- "$0"', str(target)]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
