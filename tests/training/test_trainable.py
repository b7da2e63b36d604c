import pytest

from shelftalk.common.errors import InputError
from shelftalk.data.bundled import Bundled
from shelftalk.data.split import group
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.trainable import find_trainable

SYSTEMS = ["rules", "seq2seq", "ebert-pointer"]


@pytest.fixture
def sides(sample):
    """A shop of 300 products, with so many labels on its train and val sides."""

    def side(rows, labels):
        rows = [row | {"product_id": ""} for row in rows]
        return rows[:labels] + [row | {"voice_title": ""} for row in rows[labels:]]

    return lambda train, val: {
        "train": side(sample[:100], train),
        "val": side(sample[100:200], val),
        "test": side(sample[200:300], 0),
    }


def test_with_no_labels_the_bundled_products_teach_and_validate(sides):
    found = find_trainable(VOICE, sides(0, 0), SYSTEMS, 50)
    assert found.systems == ["rules", "ebert-pointer"]
    assert (len(found.bundled.train), len(found.bundled.val)) == (50, 50)
    assert "ebert-pointer learns from 50 bundled, model-labelled products" in found.notes
    assert "Skipping seq2seq" in found.notes[1]
    assert "Validating on 50 held-out bundled products" in found.notes[-1]


def test_a_handful_of_labels_is_used_with_them(sides):
    found = find_trainable(VOICE, sides(5, 0), SYSTEMS, 50)
    assert found.systems == ["rules", "ebert-pointer"]
    assert found.bundled.val
    assert "ebert-pointer learns from the catalog's 5 labels and 50 bundled, model-labelled products" in found.notes


def test_a_shop_with_labels_gets_them_too_and_is_validated_on_its_own(sides):
    found = find_trainable(VOICE, sides(100, 100), SYSTEMS, 50)
    assert found.systems == SYSTEMS
    assert (len(found.bundled.train), found.bundled.val) == (50, [])


@pytest.mark.parametrize(
    ("drafts", "has_val_file", "on_bundled"), [(19, False, True), (20, False, False), (3, True, False)]
)
def test_a_few_drafts_of_a_teacher_do_not_choose_the_challenger(sides, drafts, has_val_file, on_bundled):
    shop = sides(100, drafts)
    shop["val"] = [row | {"label_source": "model-labelled: tiny"} for row in shop["val"]]
    found = find_trainable(VOICE, shop, SYSTEMS, 50, has_val_file=has_val_file)
    assert bool(found.bundled.val) == on_bundled
    assert ("has too few labels" in found.notes[-1]) == on_bundled


def test_none_is_a_product_of_the_shops_even_an_unlabelled_one(sides):
    shop = sides(5, 0)
    found = find_trainable(VOICE, shop, SYSTEMS, None).bundled
    assert len(found.train) > 6_000
    own = {group(row) for rows in shop.values() for row in rows}
    assert own.isdisjoint(group(row) for row in (*found.train, *found.val))


@pytest.mark.parametrize(("names", "most"), [(SYSTEMS, 0), (["seq2seq"], None), (["rules"], None)])
def test_turned_off_or_unused_they_leave_rules_alone(sides, names, most):
    found = find_trainable(VOICE, sides(0, 0), names, most)
    assert (found.systems, found.bundled) == (["rules"], Bundled())


@pytest.mark.parametrize(("names", "most"), [(["ebert-pointer", "seq2seq"], None), (["ebert-pointer"], 0)])
def test_naming_a_system_that_needs_the_shops_labels_is_an_error(sides, names, most):
    with pytest.raises(InputError, match=f"training {names[-1]} needs rows with a voice_title .* there are 5 and 0"):
        find_trainable(VOICE, sides(5, 0), names, most, insist=True)
