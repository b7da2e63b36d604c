"""The labelled products that ship with Shelftalk, so that a shop with few labels or none still gets a model.

A model wrote them and their voice titles, and the brands are invented.
"""

import csv
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from pathlib import Path

from shelftalk.data.label_source import LABEL_SOURCE, model_mark
from shelftalk.data.rows import COLUMNS, SAMPLE, Rows
from shelftalk.data.split import Split, group
from shelftalk.storage.files import digest

FILES = (SAMPLE, Path(__file__).with_name("general.csv"))  # mostly groceries, and other goods
MARK = {LABEL_SOURCE: model_mark("bundled")}
# Not the shop's own split, so that a few hundred are held out whatever that is set to.
_SPLIT = Split(val=0.05, test=0)


@dataclass(frozen=True)
class Bundled:
    train: Rows = field(default_factory=list)
    val: Rows = field(default_factory=list)


def bundled_products(shops_groups: Set[str], most: int | None = None) -> Bundled:
    """The bundled products, with up to `most` on each side of their own split.

    Products in one of the shop's own groups of the split are left out. They would teach a model the products that it
    is scored and rated on, or the same product twice.
    """
    sides: dict[str, Rows] = {"train": [], "val": []}
    # By a hash, so that a limit takes a fair mix of the files, and always the same one.
    for row in sorted(_all_rows(), key=lambda row: digest(row["id"])):
        its_group = group(row)
        if its_group not in shops_groups:
            sides[_SPLIT.side(its_group)].append(row)
    return Bundled(train=sides["train"][:most], val=sides["val"][:most])


def _all_rows() -> Iterator[dict[str, str]]:
    """With every column, as a snapshot's rows have."""
    empty = dict.fromkeys(COLUMNS, "")
    for path in FILES:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                yield empty | row | MARK
