"""`slot-values` and `most-frequent`: the eBay paper's baselines. They need no training."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from shelftalk.system import Candidate, Row, Untrained
from shelftalk.text.clean import one_line


class MostFrequent(Untrained):
    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        """Of titles that are as frequent, the shortest."""
        found = []
        for row in rows:
            counts = Counter(sorted(row["listings"].titles, key=len))
            [(title, count)] = counts.most_common(1)
            found.append([Candidate(one_line(title), count / counts.total())])
        return found


class SlotValues(Untrained):
    def predict(self, rows: Sequence[Row]) -> list[list[Candidate]]:
        return [
            [Candidate(" ".join(slot.value for slot in slots), fmean(slot.importance for slot in slots))]
            if slots
            else []
            for slots in ([slot for slot in row["listings"].slots if slot.importance] for row in rows)
        ]
