"""Asks about many products, a few at a time: when to try again, when to go on with the next, and when to stop."""

import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from shelftalk.common.errors import InputError, OutageError
from shelftalk.common.progress import Progress, tell
from shelftalk.lifecycle.teaching.client import (
    NoConnectionError,
    PassingError,
    RateLimitError,
    RequestError,
    TeacherClient,
)
from shelftalk.lifecycle.teaching.guides.base import Guide, Message
from shelftalk.lifecycle.teaching.pace import Pace
from shelftalk.lifecycle.teaching.products import Request
from shelftalk.lifecycle.teaching.replies import CUT_OFF, Reply
from shelftalk.lifecycle.teaching.settings import TeacherSettings
from shelftalk.lifecycle.teaching.tally import Tally

_ATTEMPTS = 3
_ATTEMPTS_UNDER_A_RATE_LIMIT = 8  # in which no other request gets through either
_FAILURES_IN_A_ROW = 3
_CUT_OFF_IN_A_ROW = 20  # each costs the most tokens that a reply may have, and gives no label
# Seconds.
_FIRST_PAUSE = 1.0  # it doubles with each attempt
_LONGEST_PAUSE = 300
_PAUSE_WORTH_TELLING = 5
_WAIT_AFTER_A_STOP = 30

_Outcome = Reply | Exception


class _StoppedError(Exception):
    """The request was not sent."""


class Asker:
    """For one list of requests. `store` is given each reply at once, in the thread that got it."""

    def __init__(
        self, settings: TeacherSettings, guide: Guide, store: Callable[[Request, Reply], None], tally: Tally
    ) -> None:
        self._settings = settings
        self._guide = guide
        self._store = store
        self._tally = tally
        self._client = TeacherClient(settings)
        self._pace = Pace(settings.requests_per_minute)
        self._outcomes: queue.SimpleQueue[tuple[Request, _Outcome]] = queue.SimpleQueue()
        self._on_their_way = 0
        self._failures_in_a_row = 0
        self._cut_off_in_a_row = 0

    def ask(self, requests: Sequence[Request]) -> None:
        progress = Progress("product", len(requests))
        started = 0
        try:
            for done in range(len(requests)):
                # The first goes alone. A wrong key then costs one request, and the server can cache the guide.
                room = self._settings.concurrency if done else 1
                while started < len(requests) and self._on_their_way < room:
                    self._start(requests[started])
                    started += 1
                self._stop_if_hopeless(self._next_outcome())
                progress.reached(done + 1)
            if self._failures_in_a_row and not (self._tally.replies or self._tally.reused):
                self._check_the_server()  # too few products to fail in a row, but none has a reply
        finally:
            self._pace.stop()
            self._wait_for_the_rest()
            self._client.close()

    def _start(self, request: Request) -> None:
        # A daemon, unlike an executor's thread, lets a second Ctrl-C end the program while a server is silent.
        threading.Thread(target=self._ask_and_store, args=[request], daemon=True).start()
        self._on_their_way += 1

    def _ask_and_store(self, request: Request) -> None:
        try:
            reply = self._ask_patiently(request.prompt)
            self._store(request, reply)
        except Exception as error:
            self._outcomes.put((request, error))
        else:
            self._outcomes.put((request, reply))

    def _next_outcome(self, timeout: float | None = None) -> _Outcome:
        request, outcome = self._outcomes.get(timeout=timeout)
        self._on_their_way -= 1
        if isinstance(outcome, Reply):
            self._tally.replies += 1
            self._tally.add_tokens(outcome)
        elif isinstance(outcome, RequestError):
            self._tally.failures[request.digest] = str(outcome)
        return outcome

    def _wait_for_the_rest(self) -> None:
        """They are paid for, whether or not we wait."""
        if self._on_their_way:
            tell(f"Waiting up to {_WAIT_AFTER_A_STOP} seconds for the replies that are on their way")
        deadline = time.monotonic() + _WAIT_AFTER_A_STOP
        with suppress(queue.Empty):
            while self._on_their_way:
                self._next_outcome(max(deadline - time.monotonic(), 0))

    def _stop_if_hopeless(self, outcome: _Outcome) -> None:
        if isinstance(outcome, Reply):
            self._failures_in_a_row = 0
            self._cut_off_in_a_row = self._cut_off_in_a_row + 1 if outcome.finish_reason == CUT_OFF else 0
            if self._cut_off_in_a_row == _CUT_OFF_IN_A_ROW:
                raise InputError(
                    f"{_CUT_OFF_IN_A_ROW} replies in a row were cut off at {self._settings.longest_reply:,} tokens: "
                    "raise teacher.longest_reply, or choose a model that reasons less"
                )
        elif isinstance(outcome, RequestError):
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _FAILURES_IN_A_ROW or isinstance(outcome, NoConnectionError):
                self._check_the_server()
        else:
            raise outcome

    def _check_the_server(self) -> None:
        """A content filter may reject several products in a row. A harmless one shows if the server is at fault."""
        try:
            self._tally.add_tokens(self._ask_patiently(self._guide.examples[0].prompt))
        except RequestError as error:
            raise error.stops_as(f"the teacher at {self._settings.url} does not answer: {error}") from None
        self._failures_in_a_row = 0

    def _ask_patiently(self, prompt: str) -> Reply:
        messages = [*self._guide.opening, Message("user", prompt)]
        attempt = 0
        replies_before = self._tally.replies
        while self._pace.wait_for_turn():
            try:
                return self._client.ask(messages)
            except PassingError as error:
                if isinstance(error, RateLimitError) and self._tally.replies > replies_before:
                    attempt = 0  # others get through, so this one will have its turn
                    replies_before = self._tally.replies
                attempt += 1
                self._pause_or_give_up(error, attempt)
        raise _StoppedError

    def _pause_or_give_up(self, error: PassingError, attempt: int) -> None:
        teacher = f"the teacher at {self._settings.url}"
        seconds = error.retry_after or _FIRST_PAUSE * 2 ** (attempt - 1)
        if seconds > _LONGEST_PAUSE:
            raise OutageError(f"{teacher} asks for a pause of {seconds / 60:,.0f} minutes ({error})")
        if isinstance(error, RateLimitError):
            if attempt == _ATTEMPTS_UNDER_A_RATE_LIMIT:
                raise OutageError(f"{teacher} stays at its rate limit ({error})")
        elif attempt >= _ATTEMPTS:
            raise error
        if seconds >= _PAUSE_WORTH_TELLING:
            tell(f"  The teacher is busy: waiting {seconds:.0f} seconds")
        self._pace.pause(seconds)
