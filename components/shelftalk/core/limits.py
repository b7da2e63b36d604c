"""What a version must reach to pass the gate. docs/reference/gate.md gives the reasons for each limit."""

from pydantic import Field, NonNegativeFloat, PositiveInt

from shelftalk.common.settings import Settings


class Limits(Settings):
    floor: float = 4.1
    margin: NonNegativeFloat = 0.15
    confidence: float = Field(default=0.95, gt=0.5, lt=1)  # one-sided
    max_invented: float = Field(default=0, ge=0, le=1)
    max_fallback: float = Field(default=0.05, ge=0, le=1)
    overall_margin: NonNegativeFloat = 0.02  # in the task's metric for single items
    category_rows: PositiveInt = 30
    category_margin: NonNegativeFloat = 0.02  # likewise
