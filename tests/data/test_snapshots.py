from collections import Counter

import pandas as pd
import pytest

from shelftalk.common.errors import InputError
from shelftalk.data.dataset import Dataset
from shelftalk.data.snapshot import read_snapshot, take_snapshot
from shelftalk.data.split import Split, family


def test_content_alone_names_a_snapshot(sample, tmp_path):
    def path(rows):
        return take_snapshot(rows, Split(), tmp_path).path

    first = path(sample[:50])
    written = first.stat().st_mtime_ns
    assert path(sample[:50][::-1]) == first
    assert first.stat().st_mtime_ns == written
    assert path([*sample[:49], sample[49] | {"size": "1 g"}]) != first


def test_unusable_rows_are_kept_aside_and_counted(tmp_path):
    rows = [{"id": "1", "title": "Tea"}, {"id": "1", "title": "Rice"}, {"id": "2", "title": ""}]
    snapshot = take_snapshot([*rows, {"title": "Salt"}, {"title": "Salt"}], Split(), tmp_path)
    assert sorted(row["title"] for row in read_snapshot(snapshot.path)) == ["Salt", "Tea"]
    assert snapshot.reasons == {"duplicate id": 1, "empty title": 1, "duplicate": 1}
    assert pd.read_parquet(snapshot.set_aside)[["item", "title"]].to_numpy().tolist() == [
        ["2", "Rice"],
        ["3", ""],
        ["5", "Salt"],
    ]


def test_a_file_with_nothing_usable_stores_nothing(tmp_path):
    with pytest.raises(InputError, match="empty title"):
        take_snapshot([{"title": ""}], Split(), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_the_papers_statistics(tmp_path):
    row = {"title": "Acme Tea Tea, 1.5 oz", "container": "box", "voice_title": "a 1.5 ounce box of acme tea tea"}
    metrics = take_snapshot([row], Split(), tmp_path).metrics
    names = ("source_words", "source_unique_words", "target_words", "target_unique_words", "target_new_words")
    assert [metrics[name] for name in names] == [6, 5, 8, 7, 3]


def test_pack_size_variants_are_one_family():
    variants = [
        "Tía's Salsa, 14 oz",
        "(4 pack) TIA'S Salsa™ 15.5oz Jars",
        "T&#237;a&#39;s Salsa - Case of 6/16 fl. oz",
        "Tía’s Salsa 8x330ml",
        "Tía's Salsa, 1/2 Gallon, Family Size",
    ]
    assert {family(title) for title in variants} == {"salsa tias"}
    assert family("Tía's Hot Salsa") != "salsa tias"


def test_sides_never_move_between_releases():
    # The SHA-256 of these families starts with 069f, b65d, f179.
    assert [Split().side(family(title)) for title in ["Acme Rice", "Acme Tea", "Acme Water"]] == [
        "test",
        "train",
        "val",
    ]


def test_the_shares_are_about_as_set(sample):
    sides = Counter(Split(val=0.2, test=0.1).side(family(row["title"])) for row in sample)
    assert [sides[side] / len(sample) for side in ("train", "val", "test")] == pytest.approx([0.7, 0.2, 0.1], abs=0.03)


def test_a_product_stays_on_its_side_as_the_catalog_grows(sample, tmp_path):
    small, large = (
        Dataset(str(take_snapshot(rows, Split(), tmp_path).path)).sides() for rows in (sample[:200], sample)
    )
    for side, rows in small.items():
        assert rows
        assert all(row in large[side] for row in rows)


def test_a_given_validation_file_is_used_whole_and_its_variants_leave_training(sample, tmp_path):
    variant = {"id": "v", "title": f"(3 pack) {sample[0]['title']}"}
    data, val = (str(take_snapshot(rows, Split(), tmp_path).path) for rows in (sample[:100], [variant]))
    sides = Dataset(data, val).sides()
    assert [row["id"] for row in sides["train"]] == [row["id"] for row in sample[1:100]]
    assert ([row["id"] for row in sides["val"]], sides["test"]) == (["v"], [])
