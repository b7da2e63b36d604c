"""The gate's limits. docs/gate.md gives the reasons for each."""

from pydantic import Field, NonNegativeFloat, PositiveInt

from shelftalk.settings import Settings


class Limits(Settings):
    floor: float = 4.1
    margin: NonNegativeFloat = 0.15
    confidence: float = Field(default=0.95, gt=0.5, lt=1)  # one-sided
    max_invented: float = Field(default=0, ge=0, le=1)
    max_fallback: float = Field(default=0.05, ge=0, le=1)
    overall_margin: NonNegativeFloat = 0.02  # in ROUGE-L, in sentence BLEU, or in the share of right verdicts
    category_rows: PositiveInt = 30
    category_margin: NonNegativeFloat = 0.02  # likewise


class GateSettings(Settings):
    voice: Limits = Limits()
    product: Limits = Limits(floor=0.5, margin=0.08, overall_margin=3, category_margin=3)
    quality: Limits = Limits(floor=0.7, margin=0.07, overall_margin=0.05, category_margin=0.05)
