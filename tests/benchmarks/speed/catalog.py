"""As many different titles as are asked for, from a catalog that may have fewer."""

import random
import re

from shelftalk.data.read import Source
from shelftalk.data.rows import CATALOG, PRODUCT_COLUMNS, screened
from shelftalk.text.clean import plain, squash
from shelftalk_flows.config import Config


def mixed_products(paths, count):
    """As many from each catalog, shuffled, and how many of them are the catalogs' own."""
    drawn = [different_products(path, count // len(paths)) for path in paths]
    rows = [row for products, _ in drawn for row in products]
    random.Random(0).shuffle(rows)
    return [row | {"id": str(at)} for at, row in enumerate(rows)], sum(own for _, own in drawn)


def different_products(path, count):
    """`count` products, and how many are the catalog's own.

    The others have another product's first word and new numbers, so they are as long and as hard as real ones.
    No two are alike but for case or punctuation.
    """
    rng = random.Random(0)
    usable = (row for row, unusable in screened(Source(path, Config()), CATALOG, PRODUCT_COLUMNS) if not unusable)
    found = {squash(plain(row["title"])): row for row in usable}
    own = rng.sample(list(found.values()), min(count, len(found)))
    found = {squash(plain(row["title"])): row for row in own}
    for _ in range(20 * count):
        if len(found) == count:
            return list(found.values()), len(own)
        row, other = rng.choices(own, k=2)
        title = " ".join([other["title"].split()[0], *row["title"].split()[1:]])
        title = re.sub(r"(?<![#\w./])[1-9]", lambda _: rng.choice("123456789"), title)
        found.setdefault(squash(plain(title)), row | {"title": title})
    raise SystemExit(f"{path} has too few products to make {count:,} different titles of")
