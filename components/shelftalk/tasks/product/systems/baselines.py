"""`slot-values` and `most-frequent`: the eBay paper's baselines. They need no training."""

from collections.abc import Sequence
from statistics import fmean

from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Untrained
from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import Row
from shelftalk.text.clean import one_line


class MostFrequent(Untrained[Candidates]):
    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        return [_most_frequent(row["listings"]) for row in rows]


class SlotValues(Untrained[Candidates]):
    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        return [_slot_values(row["listings"]) for row in rows]


def _most_frequent(listings: Listings) -> Candidates:
    title, count = listings.by_frequency[0]
    return [Candidate(one_line(title), count / len(listings))]


def _slot_values(listings: Listings) -> Candidates:
    """The values that some title has, in the order of their importance."""
    slots = [slot for slot in listings.slots if slot.importance]
    if not slots:
        return []
    title = " ".join(slot.value for slot in slots)
    return [Candidate(title, fmean(slot.importance for slot in slots))]
