"""Whether what has happened since a task's last training is enough to train again."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from shelftalk.lifecycle.refresh.drift import Unseen
from shelftalk.lifecycle.refresh.settings import Triggers

_EXAMPLES_SHOWN = 5


class Signs(NamedTuple):
    """What has happened since the last training."""

    labels: int  # new ones
    corrections: int  # among those labels
    products: int = 0  # in today's export
    unseen: Unseen = Unseen()
    fallbacks: Collection[str] = ()  # the ids of the products whose title is a fallback today
    fallback_before: float = 0.0  # the share of such products at the last training


def find_reasons(signs: Signs, triggers: Triggers) -> tuple[list[str], set[str]]:
    """The reasons, for people, and the products that have drifted."""
    reasons = []
    drifted = set()
    if signs.labels >= triggers.labels:
        reasons.append(f"{signs.labels:,} new labels")
    if signs.corrections >= triggers.corrections:
        reasons.append(f"{signs.corrections:,} corrections by raters")

    def enough(products: float, share: float) -> bool:
        # Rounded, so that floating-point error cannot miss a count that is exactly at the limit.
        return round(products, 6) >= max(triggers.drifted_products, round(share * signs.products, 6))

    unseen = signs.unseen
    if enough(len(unseen.products), triggers.unseen_share):
        examples = (_commonest("words", unseen.words), _commonest("brands", unseen.brands))
        which = " and ".join(filter(None, examples))
        reasons.append(f"drift: {len(unseen.products):,} of {signs.products:,} products have unseen {which}")
        drifted |= unseen.products
    extra_fallbacks = len(signs.fallbacks) - signs.fallback_before * signs.products
    if enough(extra_fallbacks, triggers.fallback_rise):
        now = len(signs.fallbacks) / signs.products
        reasons.append(f"drift: fallbacks rose from {signs.fallback_before:.1%} to {now:.1%}")
        drifted.update(signs.fallbacks)
    return reasons, drifted


def _commonest(what: str, counts: Counter[str]) -> str:
    return f"{what} ({', '.join(name for name, _ in counts.most_common(_EXAMPLES_SHOWN))})" if counts else ""
