"""One request to an OpenAI-compatible chat API, and what its errors mean. Only this file handles the key."""

import ipaddress
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import ValidationError

from shelftalk.common.errors import InputError, OutageError
from shelftalk.common.terminal import escape_codes
from shelftalk.lifecycle.teaching.completions import Completion
from shelftalk.lifecycle.teaching.guides.base import Message
from shelftalk.lifecycle.teaching.replies import Reply
from shelftalk.lifecycle.teaching.settings import KEY_VARIABLE, TeacherSettings, read_key

_SECONDS_TO_CONNECT = 10
_HEADERS_SENT = (
    "host",
    "accept",
    "accept-encoding",
    "connection",
    "content-length",
    "content-type",
    "user-agent",
    "x-stainless-raw-response",  # the library reads it back
)
_NO_QUOTA = re.compile(r"insufficient.quota|credit balance|out of credits|insufficient (?:credits|balance)", re.I)
_UNSUPPORTED = re.compile(r"unsupported|not support", re.IGNORECASE)
_LONGEST_QUOTE = 300  # characters of a server's message
_SHORTEST_SECRET = 8  # a local server's key is often a word such as "none", which a reply may have too


class RequestError(Exception):
    """One request has failed, and the next product may do better."""

    stops_as: type[Exception] = OutageError  # if every request fails like this


class RejectedError(RequestError):
    stops_as = InputError


class PassingError(RequestError):
    """The same request may succeed later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # seconds, or 0 if the server names none


class RateLimitError(PassingError):
    pass


class NoConnectionError(PassingError):
    pass


class TeacherClient:
    def __init__(self, settings: TeacherSettings) -> None:
        settings.check_is_on()  # or the library would fall back to OpenAI's own address
        self._settings = settings
        self._key = read_key()
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": settings.longest_reply}
        http_client = openai.DefaultHttpxClient(
            follow_redirects=False,  # the titles would go to an address that nobody has chosen
            trust_env=not _is_on_this_machine(str(settings.url)),  # or a proxy would get what is meant to stay here
            event_hooks={"request": [self._set_headers]},
        )
        self._client = openai.OpenAI(
            base_url=settings.url,
            api_key="unused",
            max_retries=0,  # its own retries would not keep to the pace that all requests share
            timeout=openai.Timeout(settings.timeout, connect=min(settings.timeout, _SECONDS_TO_CONNECT)),
            http_client=http_client,
        )

    def _set_headers(self, request: Any) -> None:
        """The library adds headers from its OPENAI_ variables, which hold the user's logins at another service."""
        for name in list(request.headers):
            if name.lower() not in _HEADERS_SENT:
                del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def ask(self, messages: Sequence[Message]) -> Reply:
        """Raises a RequestError, or an InputError or OutageError if no other request could succeed either."""
        options = self._options
        as_dicts: list[Any] = [message._asdict() for message in messages]
        completions = self._client.chat.completions.with_raw_response
        # Each error is raised from None, because the library's own may quote the key.
        try:
            response = completions.create(model=str(self._settings.model), messages=as_dicts, **options)
        except openai.APITimeoutError:
            raise RequestError("timed out: check teacher.url, or raise teacher.timeout") from None
        except openai.APIConnectionError as error:
            raise NoConnectionError(f"no connection ({self._quote(str(error.__cause__ or error))})") from None
        except openai.APIStatusError as error:
            if other_options := _options_that_may_suit(options, error):
                self._options = other_options
                raise PassingError(self._quote(error.message)) from None
            raise self._explain(error) from None
        return self._read(response.text)

    def _read(self, body: str) -> Reply:
        try:
            completion = Completion.model_validate_json(body)
        except ValidationError:
            raise RejectedError(f"the reply is no chat completion: {self._quote(body)}") from None
        text = completion.text
        if len(self._key) >= _SHORTEST_SECRET:
            text = self._without_key(text)
        # A database refuses some control codes.
        text = escape_codes(text.replace("\r\n", "\n"))
        return Reply(text, completion.finish_reason, *completion.tokens)

    def _explain(self, error: openai.APIStatusError) -> Exception:
        teacher = f"the teacher at {self._settings.url}"
        status = error.status_code
        said = self._quote(error.message)
        if status == HTTPStatus.UNAUTHORIZED:
            # Without the server's words, which often show a part of the key.
            cause = f"refuses the key in {KEY_VARIABLE}" if self._key else f"needs a key: put it in {KEY_VARIABLE}"
            return InputError(f"{teacher} {cause}")
        if status < HTTPStatus.BAD_REQUEST:
            return InputError(f"{teacher} redirects to another address, which is not followed: set teacher.url to it")
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
            advice = "check teacher.model, and teacher.url, which mostly ends in /v1"
            return InputError(f"{teacher} has no such model or API ({said}): {advice}")
        if status == HTTPStatus.PAYMENT_REQUIRED or _NO_QUOTA.search(str(error.body)):
            return OutageError(f"the quota of {teacher} is used up ({said})")
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return RateLimitError(said, _retry_after(error))
        if status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return PassingError(said, _retry_after(error))
        return RejectedError(said)

    def _quote(self, text: str) -> str:
        return escape_codes(" ".join(self._without_key(text).split())[:_LONGEST_QUOTE])

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text

    def close(self) -> None:
        self._client.close()


def _is_on_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.removesuffix(".").rpartition(".")[-1] == "localhost"
    return address.is_loopback or address.is_unspecified  # many servers print their address as 0.0.0.0


def _options_that_may_suit(options: dict[str, Any], error: openai.APIStatusError) -> dict[str, Any] | None:
    """Reasoning models take no temperature, and call the limit by a newer name that many other servers ignore."""
    if error.status_code != HTTPStatus.BAD_REQUEST or not _UNSUPPORTED.search(error.message):
        return None
    others = dict(options)
    if "max_tokens" in options and "max_tokens" in error.message:
        others["max_completion_tokens"] = others.pop("max_tokens")
    if "temperature" in options and "temperature" in error.message:
        del others["temperature"]
    return others if others != options else None


def _retry_after(error: openai.APIStatusError) -> float:
    """The header holds seconds or a date."""
    written = error.response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", written):
        return float(written)
    with suppress(ValueError, TypeError):  # the second is for a date with no time zone
        return max((parsedate_to_datetime(written) - datetime.now(UTC)).total_seconds(), 0)
    return 0
