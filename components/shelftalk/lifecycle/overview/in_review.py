"""The products of the open rounds. What a closed round says about one of them would tell its raters too much."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from shelftalk.lifecycle.review.tables import Item, Product, Round


class InReview:
    """It has the products in reserve too, as a rater may remember a title until the round is extended."""

    def __init__(self, session: Session) -> None:
        query = (
            select(Round.task, Product.key, Product.source, Item.title)
            .join(Round.drawn)
            .join(Product.items)
            .where(Round.closed_at.is_(None))
        )
        rows = session.execute(query).all()
        self._keys = {(row.task, row.key) for row in rows}
        self._sources = {tuple(row.source) for row in rows if row.source}
        self._titles = {_plain(row.title) for row in rows}

    def has(self, task_name: str, product: Product) -> bool:
        """Its id may be another in another file, and its title may be rated for another product or task."""
        return (
            (task_name, product.key) in self._keys
            or tuple(product.source) in self._sources
            or any(_plain(item.title) in self._titles for item in product.items)
        )


def _plain(title: str) -> str:
    return " ".join(title.casefold().split())
