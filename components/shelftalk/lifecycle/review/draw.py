"""From rows that no model trained on to the products and titles of a round."""

import random
import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from itertools import zip_longest
from typing import Any

from shelftalk.core.model import Model
from shelftalk.core.task import JudgingTask, Task
from shelftalk.data.rows import Row, Rows
from shelftalk.data.split import group
from shelftalk.lifecycle.review.outputs import outputs_of
from shelftalk.lifecycle.review.tables import Item, Product
from shelftalk.text.clean import one_line

_LISTINGS_SHOWN = 12
# A spreadsheet would turn a code with digits into a number or a date, and vowels would spell words.
_CODE_LETTERS = "bcdfghjkmnpqrstvwxz"
_CODE_LENGTH = 12


def sample_products(
    task: Task, rows: Sequence[Row], trained_on: Set[str], count: int, seed: str, first: Sequence[Row] = ()
) -> list[Rows]:
    """Up to `count` different products, each as its rows. None is in `trained_on`, which holds groups of the split.

    Every second one is from `first` while those last, so that the rest of the catalog is still judged.
    """
    favored = _sample(task, first, trained_on, (count + 1) // 2, seed)
    taken = {task.item_kind.product_key(product[0]) for product in favored}
    other_rows = [row for row in rows if task.item_kind.product_key(row) not in taken]
    others = _sample(task, other_rows, trained_on, count - len(taken), seed)
    return [product for pair in zip_longest(favored, others) for product in pair if product]


def _sample(task: Task, rows: Sequence[Row], trained_on: Set[str], count: int, seed: str) -> list[Rows]:
    rng = random.Random(seed)
    products: dict[str, Rows] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["id"]):
        without_labels = {column: row[column] for column in ("id", *task.inputs)}
        products[task.item_kind.product_key(row)].append(without_labels)

    chosen: list[Rows] = []
    for product in rng.sample(list(products.values()), len(products)):
        if len(chosen) == count:
            break
        if any(group(row) in trained_on for row in product):
            continue
        if task.item_kind.has_listings:
            chosen.append(rng.sample(product, len(product)))
        else:
            chosen.append(product[:1])  # any further rows say the same
    return chosen


def make_products(
    task: Task,
    products: Sequence[Rows],
    models: Mapping[str, Model],
    shown: int,
    earlier: Mapping[str, list[Any]] | None = None,
) -> list[Product]:
    """The round's products, with each model's output. The first `shown` are rated, and the rest wait for an extension.

    `models` are by role, such as "challenger". `earlier` has, for further roles, the outputs of an earlier round.
    """
    outputs_by_role = {role: outputs_of(model, products) for role, model in models.items()}
    outputs_by_role.update(earlier or {})
    made = []
    for at, rows in enumerate(products):
        outputs = {role: found[at] for role, found in outputs_by_role.items()}
        made.append(_make_product(task, rows, outputs, reserve=at >= shown))
    return made


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


def _make_product(task: Task, rows: Rows, outputs: dict[str, Any], *, reserve: bool) -> Product:
    if isinstance(task, JudgingTask):
        # The first listing is rated, and the others are shown beside it.
        titles = {rows[0]["title"]}
        source_rows = rows[1:]
    else:
        titles = set(outputs.values())
        source_rows = rows
    source = _listing_lines(source_rows) if task.item_kind.has_listings else _field_lines(rows[0], task.inputs)
    # Codes are random and give the order of showing, so neither tells which model wrote a title.
    items = [Item(code=new_code(), title=title) for title in titles]
    items.sort(key=lambda item: item.code)
    key = rows[0][task.item_kind.key] or rows[0]["id"]
    return Product(reserve=reserve, key=key, rows=rows, source=source, outputs=outputs, items=items)


def _field_lines(row: Row, columns: Sequence[str]) -> list[str]:
    """The title, and then a line such as "brand: Acme" for each other column that is filled."""
    fields = {column: one_line(row[column]) for column in columns}
    title = fields.pop("title")
    return [title, *(f"{column}: {value}" for column, value in fields.items() if value)]


def _listing_lines(rows: Rows) -> list[str]:
    """The titles as the sellers wrote them, because markup and garbled characters are among the issues."""
    titles = list(dict.fromkeys(row["title"] for row in rows))
    lines = titles[:_LISTINGS_SHOWN]
    if len(titles) > _LISTINGS_SHOWN:
        lines.append(f"(and {len(titles) - _LISTINGS_SHOWN:,} more)")
    return lines
