"""One system's failure costs only the systems that depend on it."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from shelftalk.common.progress import tell
from shelftalk.storage.outage import raise_outage
from shelftalk.storage.settings import Team


class Failures:
    def __init__(self, team: Team) -> None:
        self._team = team
        self.errors: dict[str, Exception] = {}  # by what failed

    @contextmanager
    def catching(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise_outage(error, self._team)  # the rest would fail too
            tell(f"  {name} failed, and the rest goes on")
            self.errors[name] = _without_frames(error)


def _without_frames(error: Exception) -> Exception:
    """A traceback's frames would keep the failed network in memory, and the next one might not fit. Its text stays."""
    error.add_note("".join(traceback.format_exception(error)))
    error.__cause__ = None
    error.__context__ = None
    return error.with_traceback(None)
