"""From rows that no model trained on to the products and titles of a round."""

import random
import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from itertools import zip_longest
from typing import Any

from shelftalk.core.model import Model
from shelftalk.core.task import JudgingTask, Task
from shelftalk.data.rows import Row, Rows, source_digest
from shelftalk.data.split import group
from shelftalk.lifecycle.review.outputs import outputs_of
from shelftalk.lifecycle.review.tables import Item, Product
from shelftalk.text.clean import one_line

_LISTINGS_SHOWN = 12
# A spreadsheet would turn a code with digits into a number or a date, and vowels would spell words.
_CODE_LETTERS = "bcdfghjkmnpqrstvwxz"


def sample_products(
    task: Task, rows: Sequence[Row], trained_on: Set[str], count: int, seed: str, first: Sequence[Row] = ()
) -> list[Rows]:
    """Up to `count` different products, each as its rows. `trained_on` holds groups of the split.

    Every second one is from `first` while those last, so that the rest of the catalog is still judged.
    """
    favored = _sample(task, first, trained_on, (count + 1) // 2, seed)
    taken = {_product(task, rows[0]) for rows in favored}
    others = _sample(task, [r for r in rows if _product(task, r) not in taken], trained_on, count - len(taken), seed)
    return [product for pair in zip_longest(favored, others) for product in pair if product]


def _product(task: Task, row: Row) -> str:
    return row.get("product_id") or source_digest([row], task.inputs)


def _sample(task: Task, rows: Sequence[Row], trained_on: Set[str], count: int, seed: str) -> list[Rows]:
    rng = random.Random(seed)
    groups: dict[str, Rows] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["id"]):
        kept = {column: row[column] for column in ("id", *task.inputs)}
        groups[_product(task, row)].append(kept)
    chosen: list[Rows] = []
    for group_rows in rng.sample(list(groups.values()), len(groups)):
        if len(chosen) < count and not any(group(row) in trained_on for row in group_rows):
            chosen.append(rng.sample(group_rows, len(group_rows)) if task.unit.has_listings else group_rows[:1])
    return chosen


def make_products(
    task: Task,
    products: Sequence[Rows],
    models: Mapping[str, Model],
    shown: int,
    earlier: Mapping[str, list[Any]] | None = None,
) -> list[Product]:
    """`models` are by role, and so are any `earlier` outputs. The products after `shown` wait for an extension."""
    by_role = {role: outputs_of(model, products) for role, model in models.items()} | dict(earlier or {})
    made = []
    for at, rows in enumerate(products):
        outputs = {role: found[at] for role, found in by_role.items()}
        titles = {rows[0]["title"]} if isinstance(task, JudgingTask) else set(outputs.values())
        # Codes are random and give the order of showing, so neither tells which model wrote a title.
        items = sorted((Item(code=new_code(), title=title) for title in titles), key=lambda item: item.code)
        key = rows[0][task.unit.key] or rows[0]["id"]
        source = _source(task, rows)
        made.append(Product(reserve=at >= shown, key=key, rows=rows, source=source, outputs=outputs, items=items))
    return made


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(12))


def _source(task: Task, rows: Rows) -> list[str]:
    if not task.unit.has_listings:
        fields = {column: one_line(rows[0][column]) for column in task.inputs}
        return [fields.pop("title"), *(f"{column}: {value}" for column, value in fields.items() if value)]
    # As the sellers wrote them: markup and garbled characters are among the issues.
    others = rows[1:] if isinstance(task, JudgingTask) else rows  # a judge's first listing is the one that is rated
    titles = list(dict.fromkeys(row["title"] for row in others))
    unseen = len(titles) - _LISTINGS_SHOWN
    return titles[:_LISTINGS_SHOWN] + ([f"(and {unseen:,} more)"] if unseen > 0 else [])
