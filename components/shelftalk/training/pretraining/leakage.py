"""The rule against leakage: the encoder reads no text of a product that a model is scored on."""

from itertools import chain

from shelftalk.data.dataset import Dataset
from shelftalk.data.read import Source
from shelftalk.data.rows import CATALOG
from shelftalk.training.pretraining.descriptions import choose_descriptions
from shelftalk.training.settings import TrainingSettings


def descriptions_to_learn(file: str | None, dataset: Dataset | None, settings: TrainingSettings) -> list[str]:
    """Those of `file`, or else the dataset's own."""
    titles = settings.pretraining.titles
    sides = dataset.sides() if dataset else {}
    train = sides.get("train", [])
    held_out = sides.get("val", []) + sides.get("test", [])
    if file is None:
        # The data's own descriptions are all of the data's products, so only the held-out ones can stay out.
        return choose_descriptions(train, keep_out=held_out, titles=titles)
    # As in the paper, a separate file gives none of any product that fine-tuning sees either.
    fine_tuned_on = [row for row in train if row["product_id"] or any(row[label] for label in CATALOG.labels)]
    described = Source(file, settings, ["description"], strict=False)
    own_titles = [{"title": row["title"]} for row in train] if titles else []
    return choose_descriptions(chain(described, own_titles), fine_tuned_on + held_out, titles=titles)
