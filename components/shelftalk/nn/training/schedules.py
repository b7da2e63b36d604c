"""Learning rates as functions of the step, counted from 1."""

from collections.abc import Callable

Schedule = Callable[[int], float]


def constant(rate: float) -> Schedule:
    return lambda step: rate


def noam(base: float, warmup: int) -> Schedule:
    """The eBERT paper's: up in a line until `warmup`, then down with the square root."""
    return lambda step: base * min(step**-0.5, step * warmup**-1.5)


def triangle(peak: float, steps: int, warmup_share: float = 0.06) -> Schedule:
    """Up in a line to `peak`, then down in a line to nothing just after the last step."""
    warmup = max(1.0, warmup_share * steps)

    def rate(step: int) -> float:
        rising = step / warmup
        falling = (steps + 1 - step) / (steps + 1 - warmup)
        return peak * max(0.0, min(rising, falling))

    return rate
