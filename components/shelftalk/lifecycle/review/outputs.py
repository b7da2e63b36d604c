"""What a model writes for the products of a round, and whether that is still what was rated."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from shelftalk.core.model import Model
from shelftalk.data.rows import Rows


def outputs_of(model: Model, products: Sequence[Rows]) -> list[Any]:
    """For each product, the model's title, or its label for the first listing.

    It does not depend on which other products were drawn, so that titles can be compared between rounds.
    """
    column = model.task.item_kind.key
    numbered = [_with_own_ids(rows, number) for number, rows in enumerate(products)]
    written = [model.output(each.item, result) for each, result in model.answer(chain.from_iterable(numbered))]
    outputs = {row[column]: row[model.task.label] for row in written}
    return [outputs[rows[0][column]] for rows in numbered]


def _with_own_ids(rows: Rows, product: int) -> Rows:
    """Products from different files may share an id."""
    return [row | {"id": f"{product}.{place}", "product_id": str(product)} for place, row in enumerate(rows)]


class RoundOutputs(NamedTuple):
    """The products of a round, with what its challenger wrote for each."""

    products: list[Rows]
    outputs: list[Any]

    def count_changed(self, model: Model) -> int:
        """`model` must have no pins, as the round shows a model's own titles."""
        written = outputs_of(model, self.products)
        return sum(then != now for then, now in zip(self.outputs, written, strict=True))
