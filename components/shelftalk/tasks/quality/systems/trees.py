"""A fitted forest as plain arrays. scikit-learn's own objects load only in the version that saved them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

_FILE = "trees.safetensors"
_LEAF = -1
_SIDES = ("children_left", "children_right")


@dataclass(frozen=True)
class Trees:
    roots: NDArray[np.int32]
    # The rest have one entry for each node of every tree.
    left: NDArray[np.int32]
    right: NDArray[np.int32]
    column: NDArray[np.int32]
    limit: NDArray[np.float64]  # a value up to it goes left
    good: NDArray[np.float32]  # the share of good titles

    @classmethod
    def of(cls, forest: Any) -> Self:
        trees = [estimator.tree_ for estimator in forest.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])

        def joined(name: str) -> Any:
            return np.concatenate([getattr(tree, name) for tree in trees])

        offsets = np.repeat(roots, [tree.node_count for tree in trees])
        left, right = (np.where(side == _LEAF, _LEAF, side + offsets) for side in map(joined, _SIDES))
        good = joined("value")[:, 0] @ forest.classes_.astype(float)
        whole: list[Any] = [array.astype(np.int32) for array in (roots, left, right, joined("feature"))]
        return cls(*[*whole, joined("threshold"), good.astype(np.float32)])

    def predict(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        """For each row, the mean share of good titles in its leaves."""
        nodes = np.tile(self.roots, len(table))
        walking = np.arange(len(nodes))
        while len(walking := walking[self.left[nodes[walking]] != _LEAF]):
            at = nodes[walking]
            goes_left = table[walking // len(self.roots), self.column[at]] <= self.limit[at]
            nodes[walking] = np.where(goes_left, self.left[at], self.right[at])
        shares: NDArray[np.float64] = self.good[nodes].reshape(len(table), -1).mean(axis=1, dtype=float)
        return shares

    def save(self, folder: Path) -> None:
        save_file(vars(self), folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_file(folder / _FILE))
