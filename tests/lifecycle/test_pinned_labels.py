"""A pin is a label for the next training, whichever file is trained on."""

from itertools import count, product
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from shelftalk.data.dataset import Dataset
from shelftalk.data.rows import LISTINGS, SAMPLE, screened
from shelftalk.data.snapshot import read_snapshot, take_snapshot
from shelftalk.data.split import Split, family
from shelftalk.lifecycle.ingestion import ingest_dataset
from shelftalk.lifecycle.pinned_labels import add_pins
from shelftalk.lifecycle.refresh.examples import earlier_labels
from shelftalk.lifecycle.review.corrections import unpin
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.pinning import check_pin
from shelftalk.lifecycle.review.tables import Pin
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon
from shelftalk.training.settings import TrainingSettings
from tests.helpers import write_csv

MARK = "model-labelled: qwen"
TEAS = [f"Acme {''.join(letters)} Tea" for letters in product("bdfgklmnpr", "aeiou", "bdgmn", "x")]
TRAIN, VAL, TEST = ([tea for tea in TEAS if Split().side(family(tea)) == side] for side in ("train", "val", "test"))


class Shop:
    """Its runs are recorded nowhere, because MLflow takes seconds to start."""

    def __init__(self):
        self.workspace = Workspace.at(Path("workspace"))
        self.context = SimpleNamespace(workspace=self.workspace, settings=TrainingSettings(), child_run=MagicMock())
        self.reviews = Reviews(self.workspace)
        self._numbers = count()

    def pin(self, task, items, title, force=None):
        rows = [row for row, _ in screened(items, task.table, task.inputs)]
        with self.reviews.transaction() as session:
            check_pin(task, rows, title, default_lexicon(), by="Di", force=force).store(session)

    def pin_tea(self, key, title):
        self.pin(VOICE, [{"id": key, "title": title}], f"the {title.lower()}")

    def dataset(self, task, *files):
        paths = [str(write_csv(Path(f"{next(self._numbers)}.csv"), rows)) for rows in files]
        return ingest_dataset(self.context, task.table, *paths)


@pytest.fixture
def shop():
    return Shop()


def teas(titles, labelled=True):
    return [
        {"id": title, "title": title, "voice_title": title.lower() * labelled, "label_source": MARK * labelled}
        for title in titles
    ]


def labels(dataset, side):
    return {row["title"]: (row["voice_title"], row["label_source"]) for row in dataset.labelled("voice_title")[side]}


def test_pins_join_a_teachers_labels_and_replace_both_label_and_mark(shop, capsys):
    shop.pin_tea(TRAIN[0], TRAIN[0])
    shop.pin_tea("new", TEST[0])
    dataset = shop.dataset(VOICE, teas(TRAIN[:2] + VAL[:1]))
    assert labels(dataset, "train") == {
        TRAIN[0]: (f"the {TRAIN[0].lower()}", "pinned"),
        TRAIN[1]: (TRAIN[1].lower(), MARK),
        TEST[0]: (f"the {TEST[0].lower()}", "pinned"),
    }
    assert list(labels(dataset, "val")) == VAL[:1]
    told = capsys.readouterr().err
    assert "2 of the 3 labels are model-labelled (qwen)" in told
    assert "1 to train on, for products that the data lacks" in told


@pytest.mark.parametrize("own_files", [False, True])
def test_no_pin_is_trained_on_whose_product_or_variant_is_held_out(shop, own_files, capsys):
    shop.pin_tea(VAL[0], VAL[0])
    shop.pin_tea("variant", f"{TEST[0]} 2 oz")
    parts = [teas(TRAIN[:1]), teas(VAL[:2]), teas(TEST[:1])]
    dataset = shop.dataset(VOICE, *parts) if own_files else shop.dataset(VOICE, [*parts[0], *parts[1], *parts[2]])
    assert [set(labels(dataset, side)) for side in ("train", "val", "test")] == [{TRAIN[0]}, set(VAL[:2]), {TEST[0]}]
    assert labels(dataset, "val")[VAL[0]][1] == "pinned"
    assert "2 not trained on" in capsys.readouterr().err


@pytest.mark.parametrize(("on_val", "held_out"), [(1, 0), (19, 0), (20, 20)])
def test_too_few_pins_to_measure_with_are_trained_on(shop, on_val, held_out):
    for title in VAL[:on_val]:
        shop.pin_tea(title, title)
    sides = shop.dataset(VOICE, teas(TEAS, labelled=False)).labelled("voice_title")
    assert (len(sides["train"]), len(sides["val"])) == (on_val - held_out, held_out)


def test_a_pin_does_not_label_or_push_out_another_product_with_its_id(shop):
    shop.pin_tea("1", TRAIN[0])
    shop.pin_tea("1", TRAIN[1])
    dataset = shop.dataset(VOICE, [{"id": "1", "title": TRAIN[2]}])
    assert set(labels(dataset, "train")) == set(TRAIN[:2])
    assert [row["title"] for row in read_snapshot(dataset.data) if row["id"] == "1"] == [TRAIN[2]]


def test_forced_and_older_pins_are_not_added_and_the_training_says_so(shop, capsys):
    shop.pin(VOICE, [{"title": TRAIN[0]}], "a 5 ounce tea", force="the box says so")
    shop.pin(VOICE, [{"title": TRAIN[1]}], TRAIN[1].lower(), force="needless")
    with shop.reviews.transaction() as session:
        session.add(Pin(task="voice", source_digest="0", key="old", title="tea", by="", reason=""))
    assert set(labels(shop.dataset(VOICE, teas(TRAIN[2:3])), "train")) == set(TRAIN[1:3])
    told = capsys.readouterr().err
    assert "1 not added, as the title was forced" in told
    assert "1 not added, as an earlier release" in told


def test_a_retraining_forgets_a_pin_that_was_removed(shop):
    shop.pin_tea("kept", TRAIN[0])
    shop.pin_tea("removed", TRAIN[1])
    earlier = shop.dataset(VOICE, teas(TRAIN[2:3]))
    with shop.reviews.transaction() as session:
        unpin(session, VOICE, "removed")
    gathered = take_snapshot(earlier_labels(earlier, VOICE), Split(), shop.workspace.snapshots)
    found = labels(add_pins(shop.context, VOICE, Dataset(str(gathered.path))), "train")
    assert {title: source for title, (_, source) in found.items()} == {TRAIN[0]: "pinned", TRAIN[2]: MARK}


def test_the_bundled_sample_is_model_labelled_as_a_catalog_too(shop, capsys):
    ingest_dataset(shop.context, VOICE.table, str(SAMPLE))
    assert "2,000 of the 2,000 labels are model-labelled (bundled)" in capsys.readouterr().err


def listings(product_id, *titles, **cells):
    return [{"id": str(at), "product_id": product_id, "title": title, **cells} for at, title in enumerate(titles)]


def product_titles(dataset):
    return {item["product_id"]: item["product_title"] for item in PRODUCT.items(read_snapshot(dataset.data))}


def test_a_pinned_product_brings_its_listings_and_never_mixes_with_todays(shop):
    shop.pin(PRODUCT, listings("saw", "Ferrum Saw Old"), "Ferrum Saw Old")
    shop.pin(PRODUCT, listings("saw", "Ferrum Saw", "Ferrum Saw Blue"), "Ferrum Saw")
    shop.pin(PRODUCT, listings("drill", "Ferrum Drill"), "Ferrum Drill")
    dataset = shop.dataset(PRODUCT, listings("drill", "Ferrum Drill 2"))
    assert product_titles(dataset) == {"drill": "", "saw": "Ferrum Saw"}
    titles = sorted(row["title"] for row in read_snapshot(dataset.data))
    assert titles == ["Ferrum Drill 2", "Ferrum Saw", "Ferrum Saw Blue"]


def test_a_pin_with_a_product_id_does_not_spoil_listings_that_have_none(shop):
    shop.pin(PRODUCT, listings("saw", "Ferrum Saw"), "Ferrum Saw")
    dataset = shop.dataset(PRODUCT, listings("", "Ferrum Drill", product_title="Drill"))
    assert product_titles(dataset) == {"0": "Drill"}


def test_a_listings_quality_label_keeps_its_mark_when_its_title_is_pinned(shop):
    rows = listings("saw", "Ferrum Saw", product_title="Saw", good="1", label_source=MARK)
    shop.pin(PRODUCT, rows, "Ferrum Saw")
    dataset = shop.dataset(PRODUCT, rows)
    assert earlier_labels(dataset, PRODUCT) == []
    stored = take_snapshot(earlier_labels(dataset, QUALITY), Split(), Path("again"), LISTINGS)
    assert stored.model_labelled == "1 of the 1 labels is model-labelled (qwen)"
