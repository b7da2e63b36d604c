"""What the Titles page shows of one row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sqlalchemy.orm import Session

from shelftalk.lifecycle.current_titles.building import shown_columns
from shelftalk.lifecycle.current_titles.decisions import pins_of, stamp, waiting_for
from shelftalk.lifecycle.current_titles.dropped import Comparison, Piece
from shelftalk.lifecycle.current_titles.sameness import title_key
from shelftalk.lifecycle.current_titles.titles import Titles, Written
from shelftalk.lifecycle.review.tables import Pin, WaitingCorrection
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.scanner import Scanner

_LISTINGS_SHOWN = 12


class SourceLine(NamedTuple):
    column: str
    pieces: list[Piece]


@dataclass(frozen=True)
class ShownRow:
    written: Written
    title: str  # the pin's, if it has one
    title_key: int | None
    status: str
    pin: Pin | None
    stamp: str
    source: list[SourceLine]
    more_listings: int  # that are not shown
    products_with_title: int
    waiting: Sequence[WaitingCorrection]
    may_be_shortened: bool


class OpenOutput:
    """An output for the length of one request."""

    def __init__(self, titles: Titles, session: Session, lexicon: Lexicon) -> None:
        self.titles = titles
        self.lexicon = lexicon
        self._task = titles.task
        self._session = session
        self._scanner = Scanner(lexicon)
        self._count_products = cache(titles.count_products)

    def show(self, written: Written) -> ShownRow:
        is_rejected = written.status == "rejected"
        pins = [] if is_rejected else pins_of(self._session, self._task, written.sources)
        pin = pins[0] if pins else None
        title = pin.title if pin else written.title
        texts = self._source_texts(written)
        return ShownRow(
            written=written,
            title=title,
            title_key=title_key(self._task, title),
            status="pinned" if pin else written.status_without_pin,
            pin=pin,
            stamp=stamp(pins),
            source=self._marked(texts[:_LISTINGS_SHOWN], title),
            more_listings=len(texts[_LISTINGS_SHOWN:]),
            products_with_title=0 if is_rejected else self._count_products(title),
            waiting=waiting_for(self._session, self._task, written.key, written.source),
            may_be_shortened=bool(self.titles.heading.max_words) and not pin,
        )

    def _source_texts(self, written: Written) -> list[tuple[str, str]]:
        """Each with its column."""
        columns = shown_columns(self._task)
        return list(dict.fromkeys((column, row[column]) for row in written.rows for column in columns if row[column]))

    def _marked(self, texts: list[tuple[str, str]], title: str) -> list[SourceLine]:
        if not title:  # a rejected row is shown as it was written, as its markup may be the reason
            return [SourceLine(column, [Piece(text, dropped=False)]) for column, text in texts]
        comparison = Comparison(title, self._scanner, self.lexicon)
        return [SourceLine(column, comparison.pieces(text)) for column, text in texts]
