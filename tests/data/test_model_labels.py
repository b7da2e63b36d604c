"""The column label_source, and how the labels of models are counted."""

import pyarrow.parquet as pq
import pytest

from shelftalk.data.label_source import is_model_labelled
from shelftalk.data.model_labels import count_model_labels
from shelftalk.data.rows import LISTINGS
from shelftalk.data.snapshot import read_snapshot, take_snapshot
from shelftalk.data.split import Split
from shelftalk.tasks.product.task import PRODUCT

TEA = {"id": "1", "title": "Acme Tea", "voice_title": "acme tea"}


@pytest.mark.parametrize(
    ("label", "source", "expected"),
    [
        ("tea", "model-labelled: qwen3:0.6b", True),
        ("tea", "Model-labeled", True),
        ("tea", "Di", False),
        ("tea", "pinned; model-labelled: qwen", False),
        ("", "model-labelled: qwen", False),
    ],
)
def test_what_counts_as_a_models_label(label, source, expected):
    assert is_model_labelled({"voice_title": label, "label_source": source}, "voice_title") == expected


def test_the_sentence_stays_short_with_many_models():
    rows = [TEA | {"label_source": f"model-labelled: {model}"} for model in "abbbccd"]
    words = count_model_labels([TEA, *rows], "voice_title").in_words("labels")
    assert words == "7 of the 8 labels are model-labelled (b: 3; c: 2; a: 1; and others)"


def test_a_snapshot_without_the_column_opens_and_its_rows_keep_their_name(tmp_path):
    path = take_snapshot([TEA], Split(), tmp_path).path
    assert path.stem == "002ba9da8e12e268530bdf3f13241deb"  # as the release before the column named it
    assert take_snapshot([TEA | {"label_source": "model-labelled: qwen"}], Split(), tmp_path).path != path
    pq.write_table(pq.read_table(path).drop_columns("label_source"), tmp_path / "old.parquet")
    assert read_snapshot(tmp_path / "old.parquet") == read_snapshot(path)


def test_a_product_has_the_source_of_the_label_that_most_of_its_listings_give(tmp_path):
    model = {"product_title": "Saw", "label_source": "model-labelled: qwen"}
    person = {"product_title": "Ferrum Saw"}
    products = {"a": [model, model, person], "b": [model, person, person]}
    rows = [{"product_id": key, "title": "Ferrum Saw", **each} for key, labels in products.items() for each in labels]
    items = PRODUCT.items(read_snapshot(take_snapshot(rows, Split(), tmp_path, LISTINGS).path))
    assert [item["product_id"] for item in items if is_model_labelled(item, "product_title")] == ["a"]
