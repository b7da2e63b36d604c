"""The offers of a file: each row with its id, and with what its title must say beside the title of its product."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import tee
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.spool import Spool
from shelftalk.data.cleaning import clean_size
from shelftalk.data.feed.offer_ids import HOW_TO_NAME, OfferIds
from shelftalk.data.formats.cells import column_key
from shelftalk.data.listings.gather import group_key
from shelftalk.data.listings.product import INPUTS
from shelftalk.data.read import Source, SourceRow
from shelftalk.data.rows import MAX_CHARACTERS, screened
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.merchant import differing_options, group_of
from shelftalk.data.shops.options import option_phrase, says_nothing
from shelftalk.data.shops.product import cell
from shelftalk.text.clean import one_line

# The columns in which the variants of a feed or a plain catalog may differ, by key, with their names for a title.
_OPTION_NAMES = {
    "color": "Color",
    "colour": "Colour",
    "flavor": "Flavor",
    "flavour": "Flavour",
    "scent": "Scent",
    "pattern": "Pattern",
    "material": "Material",
    "gender": "Gender",
    "agegroup": "Age",
    "size": "Size",
    "packsize": "Pack Size",
    "packagesize": "Size",
    "netcontent": "Size",
    "unitpricingmeasure": "Size",
    "multipack": "Pack of",
}
_ALWAYS_SAID = ("color", "colour", "size")  # Google asks for them in the title of any variant
_LONGEST_OPTION = MAX_CHARACTERS["title"]  # a longer one cannot fit anyway, and is not worth cleaning


class Option(NamedTuple):
    value: str  # "9.5"
    phrase: str  # for a title: "Size 9.5"


class Offer(NamedTuple):
    id: str  # the shop's own. It is empty if the row has none.
    title: str  # as the file has it
    brand: str  # only of a shop's export, whose titles were written for pages that show the brand beside them
    options: list[Option]
    is_usable: bool


class Offers:
    """Of a file that is read as listings."""

    def __init__(self, source: Source, settings: FileSettings) -> None:
        self._source = source
        self.ids = OfferIds(source, settings)
        if not any(self.ids.of(record) for _, record in source.cells.rows()):
            raise InputError(f"no offer of {source.path} has an id in '{self.ids.described}'. {HOW_TO_NAME}")
        self._option_names = dict(_OPTION_NAMES)
        if "size" in settings.columns:
            self._option_names[column_key(settings.columns["size"])] = "Size"

    def of_each_product(self) -> Iterator[list[Offer]]:
        """In the order in which a product model answers."""
        with closing(Spool(self._keyed())) as spool:
            for group in spool.groups():
                offers = [Offer(*stored) for _, stored in group]
                yield [offer._replace(options=[Option(*each) for each in offer.options]) for offer in offers]

    def _keyed(self) -> Iterator[tuple[str, Offer]]:
        options_of = self._option_reader()
        source_rows, to_screen = tee(self._source.source_rows())
        screening = screened((each.row for each in to_screen), self._source.table, INPUTS)
        for each, (row, reason) in zip(source_rows, screening, strict=True):
            brand = each.row.get("brand", "") if self._source.layout.is_a_shop else ""
            offer = Offer(
                id=self.ids.of(each.product.record),
                title=row["title"][: MAX_CHARACTERS["title"]],
                brand=one_line(brand) if len(brand) <= MAX_CHARACTERS["brand"] else "",
                options=[_option(name, value) for name, value in options_of(each) if not says_nothing(value)],
                is_usable=not reason,
            )
            yield group_key(row), offer

    def _option_reader(self) -> Callable[[SourceRow], list[tuple[str, str]]]:
        """Gives a row's options, each as its name and its value."""
        source = self._source
        if source.layout.is_a_shop:
            return lambda each: list(each.product.options.items())
        in_the_file = set(map(column_key, source.cells.columns))
        keys = [key for key in self._option_names if key in in_the_file]
        if not keys or self.ids.name_products:
            return lambda _: []
        differing = differing_options(source.cells, source.columns, keys)

        def options_of(each: SourceRow) -> list[tuple[str, str]]:
            record = each.product.record
            said = set(differing.get(group_of(record, each.product.row), ()))
            if cell(record, "itemgroupid"):
                said.update(_ALWAYS_SAID)
            return [(self._option_names[key], _without_accidents(cell(record, key))) for key in keys if key in said]

        return options_of


def _without_accidents(value: str) -> str:
    """Such as a size that a spreadsheet turned into a date. Dresses have the size 0."""
    return value if value == "0" else clean_size(value)


def _option(name: str, value: str) -> Option:
    value = one_line(value[:_LONGEST_OPTION])
    if len(value) == 1:  # Shopify gives the size L as its handle, "l"
        value = value.upper()
    return Option(value, option_phrase(one_line(name[:_LONGEST_OPTION]), value))
