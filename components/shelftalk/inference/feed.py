"""A product model's titles as a supplemental feed for Google Merchant Center, with one line for each offer."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.common.spool import Spool, in_order
from shelftalk.core.model import Model
from shelftalk.core.results import Title
from shelftalk.data.feed.offer_ids import HOW_TO_NAME, id_fault
from shelftalk.data.feed.offers import Offer, Offers
from shelftalk.data.feed.writing import FeedLine, write_feed_draft
from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import Row
from shelftalk.storage.s3 import Place
from shelftalk.tasks.product.feed.misnamed import own_title_if_more_exact, own_titles
from shelftalk.tasks.product.feed.offer_title import offer_title
from shelftalk.tasks.product.systems.consensus.tidying import LONGEST_TITLE
from shelftalk.text.clean import one_line

_EXAMPLES = 3  # of the offers that are left out for one reason
_LONGEST_EXAMPLE = 60  # characters
_PRIMARY_FEED = "Google ignores structured_title beside a title: take these offers' titles out of your primary feed"


class Feed(NamedTuple):
    """One that is to be written."""

    path: Place
    offers: Offers


class FeedCounts:
    """What a feed holds, and what it lacks."""

    def __init__(self, id_column: str) -> None:
        self._id_column = id_column
        self.offers = 0
        self.by_a_model = 0
        self.with_own_title = 0
        self.left_out: Counter[str] = Counter()  # by reason
        self._examples: dict[str, list[str]] = defaultdict(list)

    def leave_out(self, reason: str, example: str) -> None:
        self.left_out[reason] += 1
        if example and len(self._examples[reason]) < _EXAMPLES:
            shown = one_line(example[:_LONGEST_EXAMPLE])
            self._examples[reason] = list(dict.fromkeys([*self._examples[reason], shown]))

    def lines(self) -> list[str]:
        """For people. The first sums up the others."""
        lines = [
            f"{self.offers:,} offers by '{one_line(self._id_column)}', {self.by_a_model:,} with structured_title, "
            f"{self.left_out.total():,} left out"
        ]
        for reason, count in self.left_out.most_common():
            examples = "; ".join(self._examples[reason])
            lines.append(f"Left out: {count:,} with {reason}" + (f", such as {examples}" if examples else ""))
        if self.left_out[id_fault("")]:
            lines.append(HOW_TO_NAME)
        if self.with_own_title:
            lines.append(
                f"{self.with_own_title:,} offers keep their own title, cleaned: the model's lost or changed a fact"
            )
        if self.by_a_model:
            lines.append(_PRIMARY_FEED)
        return lines


class _ProductTitle(NamedTuple):
    text: str  # empty if the product is rejected
    by_a_model: bool
    own_titles: dict[str, str]  # for the listings that it would misname, by their written titles


class FeedWriter:
    """Takes the products' titles in any order, and keeps them on disk until the offers are read."""

    def __init__(self, feed: Feed, model: Model) -> None:
        self.path = feed.path
        self._offers = feed.offers
        self._model = model
        self._is_trained = model.system_name not in model.task.untrained
        self._titles = TemporaryFile("w+", encoding="ascii")  # noqa: SIM115 (see `close`)
        self._counts = FeedCounts(feed.offers.ids.described)

    def add(self, place: int, item: Row, title: Title) -> None:
        misnamed = self._misnamed(item["listings"], title) if title.text else {}
        product = _ProductTitle(title.text, self._is_by_a_model(item, title), misnamed)
        self._titles.write(json.dumps([place, product]) + "\n")

    def _misnamed(self, listings: Listings, title: Title) -> dict[str, str]:
        ids_name_products = self._offers.ids.name_products
        if len(listings) > 1:
            return {} if ids_name_products else own_titles(title.text, listings, self._model.lexicon)
        is_from_a_catalog = ids_name_products or not listings.rows[0]["product_id"]
        if is_from_a_catalog and title.status != "pinned":
            return own_title_if_more_exact(title.text, listings, self._model.lexicon)
        return {}

    def _is_by_a_model(self, item: Row, title: Title) -> bool:
        if not self._is_trained:
            return False
        if title.status != "pinned":
            return title.status == "ok"
        # A person who only accepts the model's title has not written it.
        [unpinned] = self._model.serve([item])
        return isinstance(unpinned, Title) and unpinned.status == "ok" and unpinned.text == title.text

    def write(self, draft: Path) -> FeedCounts:
        """Call it when every product has been added."""
        lines = self._one_for_each_id(self._lines())
        write_feed_draft(draft, self.path.suffix, lines, may_be_structured=self._is_trained)
        if not self._counts.offers:
            _, *reasons = self._counts.lines()
            raise InputError("\n  ".join([f"{self.path} is not written, as it would have no offer.", *reasons]))
        return self._counts

    def close(self) -> None:
        self._titles.close()

    def _lines(self) -> Iterator[FeedLine]:
        self._titles.seek(0)
        products = (_ProductTitle(*stored) for stored in in_order(map(json.loads, self._titles)))
        for offers, product in zip(self._offers.of_each_product(), products, strict=True):
            for offer in offers:
                if line := self._line(offer, product, is_alone=len(offers) == 1):
                    yield line

    def _line(self, offer: Offer, product: _ProductTitle, *, is_alone: bool) -> FeedLine | None:
        has_own_title = offer.title in product.own_titles
        if has_own_title:
            product = _ProductTitle(product.own_titles[offer.title], by_a_model=False, own_titles={})
        text = _printable(product.text)
        if not text or not offer.is_usable:
            self._counts.leave_out("a rejected row", offer.id or offer.title)
            return None
        if fault := id_fault(offer.id):
            self._counts.leave_out(fault, offer.id or offer.title)
            return None
        title = offer_title(text, offer, self._model.lexicon, is_alone=is_alone)
        if not title:
            self._counts.leave_out(f"facts that need over {LONGEST_TITLE} characters", offer.id)
            return None
        self._counts.with_own_title += has_own_title
        return FeedLine(offer.id, title, product.by_a_model)

    def _one_for_each_id(self, lines: Iterable[FeedLine]) -> Iterator[FeedLine]:
        with closing(Spool((line.id, line) for line in lines)) as spool:
            for group in spool.groups():
                with_this_id = [FeedLine(*stored) for _, stored in group]
                first = with_this_id[0]
                if all(line.title == first.title for line in with_this_id):
                    self._counts.offers += 1
                    self._counts.by_a_model += first.by_a_model
                    yield first
                else:
                    # We cannot know which of them Google has, and one must not get the title of another.
                    for line in with_this_id:
                        self._counts.leave_out("the id of another offer", line.id)


def _printable(title: str) -> str:
    """A tab or a line break would end a cell, and XML cannot hold most control characters."""
    return " ".join("".join(sign if sign.isprintable() else " " for sign in title).split())
