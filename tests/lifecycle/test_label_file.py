"""`train --labels`: a teacher's drafts are laid over the whole catalog."""

from pathlib import Path

import pytest

from shelftalk.common.errors import InputError
from shelftalk.data.snapshot import read_snapshot
from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import write_csv
from tests.lifecycle.test_pinned_labels import MARK, Shop

CATALOG = [
    {"id": "1", "title": "Acme Tea 8 oz", "voice_title": ""},
    {"id": "2", "title": "Acme Mug", "voice_title": "the acme mug"},
    {"id": "3", "title": "Acme Pot 2 qt", "voice_title": ""},
    {"id": "4", "title": "Acme Pan", "voice_title": ""},
]


def ingested(task, data, labels, shop=None):
    write_csv(Path("data.csv"), data)
    write_csv(Path("labels.csv"), [row | {"label_source": MARK} for row in labels])
    dataset = ingest_dataset((shop or Shop()).context, task.table, "data.csv", only=task, labels="labels.csv")
    return [(row[task.label], row["label_source"]) for row in read_snapshot(dataset.data)]


def test_a_draft_fills_only_an_empty_label_of_an_unchanged_product(capsys):
    drafts = [
        {"id": "9", "title": "Acme Tea 8 oz", "voice_title": "8 ounces of acme tea"},
        {"id": "2", "title": "Acme Mug", "voice_title": "an acme mug"},
        {"id": "3", "title": "Acme Pot 1 qt", "voice_title": "an acme 1 quart pot"},
    ]
    assert ingested(VOICE, CATALOG, drafts) == [
        ("8 ounces of acme tea", MARK),
        ("the acme mug", ""),
        ("", ""),
        ("", ""),
    ]
    assert "Left out 1 of the labels in labels.csv" in capsys.readouterr().err


def test_a_draft_finds_a_title_that_was_guarded_against_spreadsheets():
    labels = ingested(VOICE, [{"title": "+Lumo Lamp"}], [{"title": "'+Lumo Lamp", "voice_title": "a lumo lamp"}])
    assert labels == [("a lumo lamp", MARK)]


def test_a_pin_wins_over_a_draft():
    shop = Shop()
    shop.pin_tea("4", "Acme Pan")
    labels = ingested(VOICE, CATALOG, [{"title": "Acme Pan", "voice_title": "an acme pan"}], shop)
    assert labels[3] == ("the acme pan", "pinned")


@pytest.mark.parametrize(("task", "label"), [(PRODUCT, "Acme Pan"), (QUALITY, "0")])
def test_listings_take_labels_too(task, label):
    listings = [{"id": key, "product_id": key, "title": "NEW acme pan"} for key in "12"]
    assert ingested(task, listings, [listings[1] | {task.label: label}]) == [("", ""), (label, MARK)]


@pytest.mark.parametrize(
    ("draft", "message"),
    [({"title": "Acme Pan", "voice_title": ""}, "no usable row"), ({"title": "Cup", "voice_title": "a cup"}, "match")],
)
def test_a_file_that_labels_nothing_is_refused(draft, message):
    with pytest.raises(InputError, match=message):
        ingested(VOICE, CATALOG, [draft])
