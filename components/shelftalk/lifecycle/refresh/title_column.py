"""Signs that an export's title column no longer holds its titles. They compare inputs, so no model plays a part."""

import re
from collections import Counter
from typing import NamedTuple

from shelftalk.core.task import Task
from shelftalk.lifecycle.refresh.products import by_product, id_column
from shelftalk.storage.s3 import Place
from shelftalk.text.clean import plain
from shelftalk.text.spans import OPTION_MARK

_ADDRESS = re.compile(
    r"""
    ^\S*://                                            # https://shop.example/tea
    | ^(?:www\.|//)                                    # www.shop.example
    | ^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/\S*$             # shop.example/tea
    | ^/\S+$                                           # /products/tea
    | \.(?:avif|gif|html?|jpe?g|png|webp)(?:\?\S*)?$   # green tea.jpg
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BESIDE_THE_TITLE = ("brand", "container", "size", "category", "attributes")


class ProductCounts(NamedTuple):
    rows: int = 0
    products: int = 0
    with_address: int = 0  # products that have a web address or a file's name for a title
    by_product_id: bool = False  # or else each row is a product

    @property
    def address_share(self) -> float:
        return self.with_address / max(self.products, 1)


def count_products(snapshot: Place, task: Task) -> ProductCounts:
    rows = 0
    products = set()
    with_address = set()
    for product, row in by_product(snapshot, task, ["title"]):
        rows += 1
        products.add(hash(product))
        if _is_an_address(row["title"]):
            with_address.add(hash(product))
    by_product_id = id_column(snapshot, task) == "product_id"
    return ProductCounts(rows, len(products), len(with_address), by_product_id)


def _is_an_address(title: str) -> bool:
    return ("." in title or "/" in title) and bool(_ADDRESS.search(title))  # the first test only saves time


def count_identical_titles(task: Task, before: Place, now: Place) -> int:
    """Counts the products that have the very same id and title. It is fast, and at most `count_kept_titles`."""
    titled = {hash((product, row["title"])) for product, row in by_product(now, task, ["title"])}
    earlier = by_product(before, task, ["title"])
    return len({hash(product) for product, row in earlier if hash((product, row["title"])) in titled})


def count_kept_titles(task: Task, before: Place, now: Place, *, same_reader: bool) -> int:
    """Counts the products of `before` that still have their title in `now`, or the title of one of their listings.

    `same_reader` says that the same code read both exports. If not, the options that it adds to titles are ignored.
    """
    title_key = _whole_title if same_reader else _without_options
    columns = ("title", *_BESIDE_THE_TITLE)
    # Hashes stand for the texts, which may not fit in memory.
    titles = set()
    titles_by_product = set()
    contents: Counter[int] = Counter()  # for each product, a sum of hashes of all that describes it but its id
    for product_id, row in by_product(now, task, columns):
        product = hash(product_id)
        title = title_key(row["title"])
        titles.add(hash(title))
        titles_by_product.add(hash((product, title)))
        contents[product] += _content(title, row)

    kept = set()
    contents_before: Counter[int] = Counter()
    for product_id, row in by_product(before, task, columns):
        product = hash(product_id)
        title = title_key(row["title"])
        contents_before[product] += _content(title, row)
        has_another_id = product not in contents and hash(title) in titles
        if has_another_id or hash((product, title)) in titles_by_product:
            kept.add(product)
    # Ids that only number the rows move to other products, so a product is also kept if all its other cells match.
    # The title alone would not do: a title column that was sorted by itself still has every title.
    whole_products = set(contents.values())
    kept.update(product for product, content in contents_before.items() if content in whole_products)
    return len(kept)


def _content(title: str, row: dict[str, str]) -> int:
    return hash((title, *(row[column] for column in _BESIDE_THE_TITLE)))


def _whole_title(title: str) -> str:
    return plain(title).casefold()


def _without_options(title: str) -> str:
    """Releases differ in which of a variant's options they add to its title, after a mark or after a comma."""
    before_mark, _, _ = _whole_title(title).partition(f" {OPTION_MARK} ")
    before_comma, _, _ = before_mark.partition(",")
    return before_comma
