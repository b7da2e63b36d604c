"""The API's limits."""

from pydantic import Field, PositiveInt

from shelftalk.common.settings import Settings


class Serving(Settings):
    max_bytes: PositiveInt = 2**20  # of a request's body
    max_titles: PositiveInt = 1_000  # in a request
    poll_seconds: float = Field(default=2, ge=0.05)  # between looks at the registry
