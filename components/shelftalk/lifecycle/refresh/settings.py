"""Where a refresh reads and writes, when it runs, and what makes it retrain."""

from typing import Any, Literal

from pydantic import Field, PositiveInt, field_validator

from shelftalk.common.settings import Settings


class Triggers(Settings):
    """Each is counted since the task was last trained."""

    labels: PositiveInt = 100
    corrections: PositiveInt = 20
    # Drift needs this many products, and one of the two shares of the catalog.
    drifted_products: PositiveInt = 20
    unseen_share: float = Field(default=0.05, gt=0, le=1)
    fallback_rise: float = Field(default=0.02, gt=0, le=1)


class Refresh(Settings):
    catalog: str | None = None
    listings: str | None = None
    output: str | None = None  # a folder
    max_words: PositiveInt | None = None  # of a voice title
    ssml: bool = False
    keep: list[str] = []  # columns, each from the exports that have it
    feed: Literal["tsv", "xml"] | None = None  # for Merchant Center
    cron: str = "0 3 * * *"
    timezone: str = "UTC"
    least_kept: float = Field(default=0.9, ge=0, le=1)  # of the products of the largest recent export
    retrain: bool = True
    triggers: Triggers = Triggers()

    @field_validator("keep", mode="before")
    @classmethod
    def _one_name_is_a_list(cls, names: Any) -> Any:
        return [names] if isinstance(names, str) else names
