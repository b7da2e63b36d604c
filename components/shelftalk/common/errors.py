"""The errors that reach a user as a message, with no traceback."""

from shelftalk.common.terminal import escape_codes


class InputError(ValueError):
    """A file, setting or argument that the user can mend. The message names the cause."""

    def __str__(self) -> str:
        # The message may quote control codes from a file, and Prefect or a user's program may print it.
        return escape_codes(super().__str__())


class OutageError(Exception):
    """A service that the work needs does not answer. The same command can finish once it does."""
