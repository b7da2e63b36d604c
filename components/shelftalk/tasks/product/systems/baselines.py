"""`slot-values` and `most-frequent`: the eBay paper's baselines. They need no training."""

from collections.abc import Sequence
from statistics import fmean

from shelftalk.core.results import Candidate, Candidates
from shelftalk.core.system import Untrained
from shelftalk.data.rows import Row
from shelftalk.text.clean import one_line


class MostFrequent(Untrained[Candidates]):
    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        commonest = (row["listings"].by_frequency[0] for row in rows)
        return [
            [Candidate(one_line(title), count / len(row["listings"]))]
            for row, (title, count) in zip(rows, commonest, strict=True)
        ]


class SlotValues(Untrained[Candidates]):
    def predict(self, rows: Sequence[Row]) -> list[Candidates]:
        return [
            [Candidate(" ".join(slot.value for slot in slots), fmean(slot.importance for slot in slots))]
            if slots
            else []
            for slots in ([slot for slot in row["listings"].slots if slot.importance] for row in rows)
        ]
