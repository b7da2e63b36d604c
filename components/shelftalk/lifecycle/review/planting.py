"""Titles with a wrong amount, hidden among a round's real ones to find raters who do not read."""

import random
import re
import secrets
from collections.abc import Sequence, Set

from shelftalk.core.task import WritingTask
from shelftalk.lifecycle.review.draw import new_code
from shelftalk.lifecycle.review.tables import Item, Product
from shelftalk.text.grammar import article
from shelftalk.text.units import Units

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
# Not a part of a code, a range or a fraction, which would be hard to see or look odd when changed.
_PLAIN_NUMBER = re.compile(r"(?<![^\s(])\d{1,6}(?:\.\d{1,3})?(?![\d.,/])")
_ARTICLE_AT_THE_END = re.compile(r"\ban? $")
_ADDED_PACK = 3  # an added count is a multiple of this


def plant_titles(task: WritingTask, products: Sequence[Product], count: int, units: Units) -> None:
    """Gives `count` of the products one more title. A changed amount is preferred to an added one."""
    # Not by the round's seed, which would tell anybody where they are.
    rng = random.Random(secrets.randbits(64))
    changed = []
    added = []
    for product in rng.sample(products, len(products)):
        title = rng.choice(product.items).title
        if not title:
            continue
        shown = _numbers_in(product.source)
        written = [text for row in product.rows for column, text in row.items() if not column.endswith("id")]
        taken = shown | _numbers_in([*written, *(item.title for item in product.items)])
        if wrong := change_amount(title, shown, taken, units):
            changed.append((product, wrong))
        else:
            added.append((product, add_amount(task, title, taken)))
    for product, title in [*changed, *added][:count]:
        product.items.append(Item(code=new_code(), title=title, planted=True))
        product.items.sort(key=lambda item: item.code)


def change_amount(title: str, shown: Set[float], taken: Set[float], units: Units) -> str | None:
    """Makes one amount wrong, as "14 ounce" to "28 ounce". None if the title has no suitable amount.

    The amount must be among the numbers that the rater is `shown`. The new number is not among the `taken` ones,
    which the product's texts have already.
    """
    for match in _PLAIN_NUMBER.finditer(title):
        number = float(match[0])
        unit = units.after_number(title, match.end())
        # After a 1, the singular would give the change away.
        if number in shown - {0, 1} and unit and unit.likely:
            wrong = _multiple_of(number, taken)
            before = _ARTICLE_AT_THE_END.sub(f"{article(wrong)} ", title[: match.start()])
            return before + wrong + title[match.end() :]
    return None


def add_amount(task: WritingTask, title: str, taken: Set[float]) -> str:
    return task.as_pack(title, _multiple_of(_ADDED_PACK, taken))


def _multiple_of(number: float, taken: Set[float]) -> str:
    """The smallest one from the double on that is not `taken`."""
    factor = 2
    while round(number * factor, 3) in taken:
        factor += 1
    return f"{number * factor:.3f}".rstrip("0").rstrip(".")


def _numbers_in(texts: Sequence[str]) -> set[float]:
    return {float(number) for text in texts for number in _NUMBER.findall(text)}
