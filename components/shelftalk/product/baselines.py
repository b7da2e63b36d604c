"""`slot-values` and `most-frequent`: the eBay paper's baselines. They need no training."""

from collections.abc import Sequence
from statistics import fmean

from shelftalk.system import Candidate, Row, Untrained
from shelftalk.text.clean import one_line


class MostFrequent(Untrained):
    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        commonest = (row["listings"].by_frequency[0] for row in rows)
        return [
            [Candidate(one_line(title), count / len(row["listings"]))]
            for row, (title, count) in zip(rows, commonest, strict=True)
        ]


class SlotValues(Untrained):
    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        return [
            [Candidate(" ".join(slot.value for slot in slots), fmean(slot.importance for slot in slots))]
            if slots
            else []
            for slots in ([slot for slot in row["listings"].slots if slot.importance] for row in rows)
        ]
