"""The rows to train on and to score with, from one snapshot or from a snapshot for each side."""

from dataclasses import dataclass

from shelftalk.data.rows import Rows
from shelftalk.data.split import SIDES, group


@dataclass(frozen=True)
class Dataset:
    """Paths or S3 addresses of snapshots. Without `val` or `test`, the split of `data` gives them."""

    data: str
    val: str | None = None
    test: str | None = None

    def sides(self) -> dict[str, Rows]:
        from shelftalk.data.snapshot import read_snapshot  # loading a version does not need Arrow

        given = {side: read_snapshot(path) for side, path in (("val", self.val), ("test", self.test)) if path}
        held_out = {group(row) for rows in given.values() for row in rows}
        # Who brings a validation file has split the data already, and has kept any test rows elsewhere.
        carved = () if self.val else [side for side in ("val", "test") if side not in given]
        sides: dict[str, Rows] = {side: given.get(side, []) for side in SIDES}
        for row in read_snapshot(self.data):
            if not held_out or group(row) not in held_out:
                sides[row["split"] if row["split"] in carved else "train"].append(row)
        return sides

    def groups_trained_on(self, label: str) -> set[str]:
        return {group(row) for row in self.labelled(label)["train"]}

    def labelled(self, label: str) -> dict[str, Rows]:
        return {side: with_label(rows, label) for side, rows in self.sides().items()}

    def snapshots(self) -> list[str]:
        return [path for path in (self.data, self.val, self.test) if path]


def with_label(rows: Rows, label: str) -> Rows:
    """And the other listings of their products, which a model reads too."""
    products = {row["product_id"] for row in rows if row[label]} - {""}
    return [row for row in rows if row[label] or row["product_id"] in products]
