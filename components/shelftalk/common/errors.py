"""The errors that reach a user as a message, with no traceback."""

from shelftalk.common.terminal import escape_codes


class InputError(ValueError):
    """A file, setting or argument that the user can mend. The message names the cause."""

    def __str__(self) -> str:
        # It quotes the input, and is also shown where our own printing is not: in Prefect's states, or by a program.
        return escape_codes(super().__str__())


class OutageError(Exception):
    """A service that the work needs does not answer. The same command can finish once it does."""
