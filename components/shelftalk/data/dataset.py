"""The rows to train on and to score with, from one snapshot or from a snapshot for each side."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from shelftalk.data.rows import Rows
from shelftalk.data.split import SIDES, group
from shelftalk.storage.s3 import Place


@dataclass(frozen=True)
class Dataset:
    """Paths or S3 addresses of snapshots. Without `val` or `test`, the split of `data` gives them."""

    data: str
    val: str | None = None
    test: str | None = None

    def sides(self) -> dict[str, Rows]:
        """The rows of "train", "val" and "test". No group that `val` or `test` has is taken from `data`."""
        # Imported here because Arrow is slow to import, and `say` loads a version's Dataset without reading it.
        from shelftalk.data.snapshot import read_snapshot

        sides: dict[str, Rows] = {side: [] for side in SIDES}
        if self.val:
            sides["val"] = read_snapshot(self.val)
        if self.test:
            sides["test"] = read_snapshot(self.test)
        held_out = {group(row) for row in sides["val"] + sides["test"]}
        from_the_split = self.sides_from_the_split()
        for row in read_snapshot(self.data):
            if held_out and group(row) in held_out:
                continue
            side = row["split"] if row["split"] in from_the_split else "train"
            sides[side].append(row)
        return sides

    def sides_from_the_split(self) -> tuple[str, ...]:
        # A user who gives a validation file has split the data already, and has kept any test rows elsewhere.
        if self.val:
            return ()
        return ("val",) if self.test else ("val", "test")

    def groups_trained_on(self, label: str) -> set[str]:
        return {group(row) for row in self.labelled(label)["train"]}

    def labelled(self, label: str) -> dict[str, Rows]:
        return {side: with_label(rows, label) for side, rows in self.sides().items()}

    def snapshots(self) -> list[str]:
        return [path for path in (self.data, self.val, self.test) if path]

    def in_folder(self, folder: Place) -> "Dataset":
        """The snapshots of the same names, and so of the same content, in that folder."""

        def moved(path: str) -> str:
            return str(folder / PurePath(path).name)

        return Dataset(moved(self.data), self.val and moved(self.val), self.test and moved(self.test))


def with_label(rows: Iterable[dict[str, str]], label: str) -> Rows:
    """The labelled rows, and the other listings of their products, which a model reads too. It reads `rows` twice."""
    products = {row["product_id"] for row in rows if row[label]} - {""}
    return [row for row in rows if row[label] or row["product_id"] in products]
