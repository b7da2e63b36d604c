"""A fitted forest as plain arrays. scikit-learn's own objects load only in the version that saved them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

_FILE = "trees.safetensors"
_LEAF = -1  # the child of a node that has none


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
        """From a RandomForestClassifier. Its trees' nodes are numbered through, one tree after the other."""
        trees = [estimator.tree_ for estimator in forest.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        root_of_node = np.repeat(roots, sizes)

        def joined(name: str) -> Any:
            return np.concatenate([getattr(tree, name) for tree in trees])

        def renumbered(children: Any) -> Any:
            return np.where(children == _LEAF, _LEAF, children + root_of_node)

        class_shares = joined("value")[:, 0]  # [nodes, classes]
        return cls(
            roots=roots.astype(np.int32),
            left=renumbered(joined("children_left")).astype(np.int32),
            right=renumbered(joined("children_right")).astype(np.int32),
            column=joined("feature").astype(np.int32),
            limit=joined("threshold"),
            good=(class_shares @ forest.classes_.astype(float)).astype(np.float32),
        )

    def predict(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        """For each row, the mean share of good titles in its leaves."""
        # Each row walks down each tree, and all walks take their steps together.
        nodes = np.tile(self.roots, len(table))
        unfinished = np.flatnonzero(self.left[nodes] != _LEAF)
        while len(unfinished):
            at = nodes[unfinished]
            rows = unfinished // len(self.roots)
            goes_left = table[rows, self.column[at]] <= self.limit[at]
            nodes[unfinished] = np.where(goes_left, self.left[at], self.right[at])
            unfinished = unfinished[self.left[nodes[unfinished]] != _LEAF]
        shares: NDArray[np.float64] = self.good[nodes].reshape(len(table), -1).mean(axis=1, dtype=float)
        return shares

    def save(self, folder: Path) -> None:
        save_file(vars(self), folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_file(folder / _FILE))
