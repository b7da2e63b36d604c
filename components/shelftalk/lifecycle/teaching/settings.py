"""Where the teacher is, and how fast it may be asked. Its key is no setting, so no log or deployment can hold it."""

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from shelftalk.common.errors import InputError
from shelftalk.common.settings import Settings

# Not OPENAI_API_KEY: that one is set for other programs, and must not go to whichever server teacher.url names.
KEY_VARIABLE = "SHELFTALK_TEACHER_KEY"
_FITS_A_HEADER = re.compile(r"[!-~]*")


class TeacherSettings(Settings):
    url: str | None = None  # of an OpenAI-compatible API. Without it, nothing is sent anywhere.
    model: str | None = Field(default=None, max_length=200)
    requests_per_minute: float | None = Field(default=None, ge=0.01)  # None for as many as the server takes
    concurrency: int = Field(default=4, ge=1, le=64)  # requests that are on their way at once
    timeout: float = Field(default=120, gt=0, le=3_600)  # seconds to wait for one reply
    longest_reply: int = Field(default=2_000, ge=1)  # tokens, a model's reasoning included
    refresh_count: int = Field(default=0, ge=0)  # the most drifted products that one refresh asks about

    @model_validator(mode="before")
    @classmethod
    def _has_no_key(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and values.keys() & {"key", "api_key", "token"}:
            raise ValueError(f"settings are logged, so put the key in the variable {KEY_VARIABLE}")
        return values

    @field_validator("url")
    @classmethod
    def _is_an_api(cls, url: str | None) -> str | None:
        if not url:
            return None
        if "@" in url or "?" in url:
            raise ValueError(f"settings are logged, so leave any login or '?' out, and put the key in {KEY_VARIABLE}")
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[#\s]", url):
            raise ValueError("write the API's address like http://127.0.0.1:8080/v1 or https://llm.example.com/v1")
        _ = parts.port  # raises for one that is no number
        return url.rstrip("/").removesuffix("/chat/completions")

    def check_is_on(self) -> None:
        if not self.url:
            raise InputError(
                "no teacher is set, so nothing was sent. Name an OpenAI-compatible API and its model with "
                "--set teacher.url=URL --set teacher.model=NAME. The products' titles then go to that address"
            )
        if not self.model:
            raise InputError(f"name the model that {self.url} serves, with --set teacher.model=NAME")


def read_key() -> str:
    """Empty if there is none, as a server on one's own machine needs none."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    # The HTTP library would refuse such a key too, but its message would quote it.
    if not _FITS_A_HEADER.fullmatch(key):
        raise InputError(f"{KEY_VARIABLE} has a space or a character that no key has: set it to the key alone")
    return key
