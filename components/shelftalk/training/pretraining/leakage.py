"""The rule against leakage: the encoder reads no description of a product that a model is scored on."""

from shelftalk.data.dataset import Dataset
from shelftalk.data.read import Source
from shelftalk.data.rows import CATALOG
from shelftalk.data.settings import FileSettings
from shelftalk.training.pretraining.descriptions import choose_descriptions


def descriptions_to_learn(file: str | None, dataset: Dataset | None, settings: FileSettings) -> list[str]:
    """Those of `file`, or else the dataset's own."""
    sides = dataset.sides() if dataset else {}
    train = sides.get("train", [])
    held_out = sides.get("val", []) + sides.get("test", [])
    if file is None:
        # The data's own descriptions are all of the data's products, so only the held-out ones can stay out.
        return choose_descriptions(train, keep_out=held_out)
    # As in the paper, a separate file gives none of any product that fine-tuning sees either.
    fine_tuned_on = [row for row in train if row["product_id"] or any(row[label] for label in CATALOG.labels)]
    return choose_descriptions(Source(file, settings, ["description"], strict=False), fine_tuned_on + held_out)
