class InputError(ValueError):
    """A file, setting or argument that the user can mend. The message names the cause."""


class OutageError(Exception):
    """A service that the work needs does not answer. The same command can finish once it does."""
