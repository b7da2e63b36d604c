"""What a model writes for the products of a round, and whether that is still what was rated."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from shelftalk.core.model import Model
from shelftalk.data.rows import Rows


def outputs_of(model: Model, products: Sequence[Rows]) -> list[Any]:
    """For each product, the model's title, or its label for the first listing."""
    column = model.task.unit.key
    # Ids of their own, as products from different files may share one.
    numbered = [
        [row | {"id": f"{at}.{n}", "product_id": str(at)} for n, row in enumerate(rows)]
        for at, rows in enumerate(products)
    ]
    outputs = {out[column]: out[model.task.label] for out in model.predict(row for rows in numbered for row in rows)}
    return [outputs[rows[0][column]] for rows in numbered]


class RoundOutputs(NamedTuple):
    """The products of a round, with what its challenger wrote for each."""

    products: list[Rows]
    outputs: list[Any]

    def count_changed(self, model: Model) -> int:
        """`model` must have no pins, as the round shows a model's own titles."""
        written = outputs_of(model, self.products)
        return sum(then != now for then, now in zip(self.outputs, written, strict=True))
