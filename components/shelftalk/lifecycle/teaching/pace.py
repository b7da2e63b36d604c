"""When the next request may start. All threads share one pace, since a rate limit holds for all of them together."""

import threading
import time


class Pace:
    def __init__(self, requests_per_minute: float | None) -> None:
        self._seconds_between = 60 / requests_per_minute if requests_per_minute else 0
        self._next_start = time.monotonic()
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def wait_for_turn(self) -> bool:
        """False once the work has been stopped."""
        while not self._stopped.is_set():
            with self._lock:
                now = time.monotonic()
                seconds_left = self._next_start - now
                if seconds_left <= 0:
                    self._next_start = now + self._seconds_between
                    return True
            self._stopped.wait(seconds_left)
        return False

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._next_start = max(self._next_start, time.monotonic() + seconds)

    def stop(self) -> None:
        self._stopped.set()
