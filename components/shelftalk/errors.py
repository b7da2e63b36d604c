class InputError(ValueError):
    """A file, setting or argument that the user can mend. The message names the cause."""
