"""How long-running code reports, without knowing who listens."""

import logging
import sys
import time
from collections.abc import Mapping, Sequence
from typing import Protocol

from shelftalk.common.terminal import escape_codes

_LOG = logging.getLogger("shelftalk")  # which Prefect shows in its UI


class Logger(Protocol):
    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None: ...

    def log_ranking(self, name: str, values: Mapping[str, float]) -> None: ...

    def log_rows(self, name: str, rows: Sequence[Mapping[str, str]]) -> None: ...


class NoLogger:
    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        pass

    def log_ranking(self, name: str, values: Mapping[str, float]) -> None:
        pass

    def log_rows(self, name: str, rows: Sequence[Mapping[str, str]]) -> None:
        pass


def tell(message: str) -> None:
    """Progress goes to standard error, which leaves standard output to results."""
    print(escape_codes(message), file=sys.stderr, flush=True)  # a worker has no `escaped_output` around it
    _LOG.info("%s", message)


class Progress:
    """Tells how far a long loop is, now and then. A short one stays silent."""

    def __init__(self, unit: str, total: int, seconds_between: float = 15, done_before: int = 0) -> None:
        self._unit = unit
        self._total = total
        self._seconds_between = seconds_between
        self._done_before = done_before
        self._started = time.monotonic()
        self._told = self._started

    def reached(self, done: int, detail: str = "") -> None:
        now = time.monotonic()
        if now - self._told >= self._seconds_between:
            self._told = now
            seconds_each = (now - self._started) / (done - self._done_before)
            minutes_left = seconds_each * (self._total - done) / 60
            tell(f"  {self._unit} {done:,} of {self._total:,}{detail}, {minutes_left:.1f} min left")
