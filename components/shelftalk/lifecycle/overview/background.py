"""A reading that may be slow, or never end, for a page that must be quick."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Generic, TypeVar

from shelftalk.common.errors import InputError, OutageError
from shelftalk.lifecycle.review.tables import now

# The first reading also imports MLflow and loads the champions.
FIRST_WAIT_SECONDS = 10.0
WAIT_SECONDS = 2.0

Value = TypeVar("Value")


@dataclass(frozen=True)
class Reading(Generic[Value]):
    value: Value | None = None
    error: str = ""  # why there is no value. With neither, the first reading has not ended yet.
    at: datetime = field(default_factory=now)
    is_old: bool = False  # a newer one has begun, and did not end in time


class BackgroundReader(Generic[Value]):
    """One reading runs at a time, however many pages ask for it."""

    def __init__(self, read: Callable[[], Value]) -> None:
        self._read = read
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._deadline = 0.0
        self._last: Reading[Value] = Reading()

    def latest(self) -> Reading[Value]:
        """A new reading if it ends in time, or else the one before."""
        with self._lock:
            if self._thread is None or not self._thread.is_alive():
                self._deadline = time.monotonic() + (WAIT_SECONDS if self._thread else FIRST_WAIT_SECONDS)
                # A daemon, so that Ctrl-C does not wait for a server that does not answer.
                self._thread = threading.Thread(target=self._read_once, daemon=True)
                self._thread.start()
            thread = self._thread
            deadline = self._deadline
        thread.join(max(0, deadline - time.monotonic()))
        return replace(self._last, is_old=True) if thread.is_alive() else self._last

    def _read_once(self) -> None:
        try:
            self._last = Reading(self._read())
        except (InputError, OutageError) as error:
            self._last = Reading(error=str(error))
        except Exception as error:  # the rest of the page is still of use
            logging.getLogger(__name__).exception("A part of the page could not be read")
            self._last = Reading(error=f"{type(error).__name__}, of which this server's log has the details")
