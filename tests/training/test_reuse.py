"""What a second training redoes, and what it reuses."""

import pytest

from tests.helpers import write_csv
from tests.training.shop import LibraryShop

pytestmark = pytest.mark.usefixtures("quick_reports")
SYSTEMS = ["rules", "ebert", "ebert-pointer"]


def test_only_what_depends_on_a_change_is_redone(tmp_path, sample, tiny_bert):
    rows = sample[:100]
    shop = LibraryShop(tmp_path, rows, tiny_bert, f"train.voice={SYSTEMS}", "split={val: 0.25, test: 0}")
    assert shop.train() == ["pretrain", *SYSTEMS]

    shop.export(rows[::-1])
    assert shop.train() == []
    assert shop.train("systems.ebert.decoder_base=0.03") == ["ebert"]
    assert len(shop.registered()) == 4

    shop.export([row | {"category": "new"} for row in rows])
    assert shop.train() == SYSTEMS
    assert len(shop.registered()) == 4  # scored again, but not trained again

    shop.export(rows)
    assert shop.train("pretraining.rate=0.001") == ["pretrain", "ebert", "ebert-pointer"]

    shop.export([row | {"voice_title": row["voice_title"] + " and"} for row in rows])
    assert shop.train() == SYSTEMS
    assert len(shop.registered()) == 8  # `rules` learns nothing from labels, so it was only scored again


def test_without_descriptions_pretraining_is_skipped(tmp_path, sample, tiny_bert, capsys):
    undescribed = [row | {"description": ""} for row in sample[:50]]
    shop = LibraryShop(tmp_path, undescribed[:40], tiny_bert, "train.voice=[ebert]")
    val = str(write_csv(tmp_path / "val.csv", undescribed[40:]))
    assert shop.train(val=val) == ["ebert"]
    assert "Skipping pretraining: no usable descriptions" in capsys.readouterr().err

    descriptions = str(write_csv(tmp_path / "descriptions.csv", sample[:150]))
    assert shop.train(val=val, descriptions=descriptions) == ["pretrain", "ebert"]
    assert "on 100 descriptions" in capsys.readouterr().err  # the other 50 are of the labelled products
