"""What a classifier reads. It needs no torch, and so neither does an exported classifier."""

from dataclasses import dataclass

UNLABELLED = -1  # a target that no loss counts


@dataclass(frozen=True)
class ClassifierExample:
    ids: list[int]
    marks: list[int]  # for each id, a class that the encoder may be told
    features: list[float]
    targets: list[int]  # 0, 1 or UNLABELLED; the first is the main one

    def __len__(self) -> int:
        return len(self.ids)
