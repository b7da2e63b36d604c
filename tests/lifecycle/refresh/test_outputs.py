"""What a refresh writes beside its usual columns and files."""

from pathlib import Path

import pytest

from shelftalk.common.errors import InputError
from shelftalk.lifecycle.refresh.files import open_files
from shelftalk.lifecycle.refresh.state import RefreshState
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.config import load_config
from tests.helpers import read_csv, write_csv
from tests.inference.test_feed import read_feed
from tests.lifecycle.refresh.shop import RefreshingShop

ROWS = [
    {"Handle": "kettle", "Title": "Nimbo K70 Kettle with Removable Filter and Lid", "Variant SKU": "007"},
    {"Handle": "oil", "Title": "Aceite de oliva virgen extra para ensaladas y cocina, botella", "Variant SKU": "008"},
]
EVERYTHING = ("refresh.ssml=true", "refresh.keep=variant sku", "refresh.feed=xml", "refresh.max_words=4")


def test_a_catalog_alone_gives_every_output_and_a_limit_on_words_computes_nothing_again(tmp_path, monkeypatch):
    shop = RefreshingShop(tmp_path, ROWS, "unused", "refresh.retrain=false")
    out = tmp_path / "out"
    shop.refresh(ROWS)
    assert [tuple(row) for row in read_csv(out / "voice.csv")] == [VOICE.outputs] * 2
    assert [row["status"] for row in read_csv(out / "voice.csv")] == ["ok", "fallback"]

    fallbacks = []
    monkeypatch.setattr(
        "shelftalk.lifecycle.refresh.publishing._remember",
        lambda _state, _inspected, _model, written: fallbacks.append(written.fallback_share),
    )
    report = shop.refresh(ROWS, *EVERYTHING)
    kettle, oil = read_csv(out / "voice.csv")
    assert kettle["ssml"] == '<speak>a nimbo <say-as interpret-as="characters">k70</say-as> kettle</speak>'
    assert (oil["status"], oil["Variant SKU"]) == ("too_long", "008")
    assert fallbacks[-1] == RefreshState(Workspace.at(shop.workspace)).tasks["voice"].fallback == 0.5
    assert "Titles computed: 0" in report.partition("product.csv")[0]
    assert [row["Variant SKU"] for row in read_csv(out / "product.csv")] == ["007", "008"]
    assert read_feed(str(out / "merchant.xml"))["007"] == ("", ROWS[0]["Title"])
    assert "Feed: merchant.xml, 2 offers" in report

    before = {name: (out / name).read_text() for name in ("voice.csv", "product.csv", "merchant.xml")}
    with pytest.raises(InputError, match="would have no offer"):
        shop.refresh([row | {"Variant SKU": "same"} for row in ROWS], *EVERYTHING)
    assert {name: (out / name).read_text() for name in before} == before
    assert shop.report().startswith("NOT REFRESHED")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["refresh.catalog=in.csv", "refresh.keep=[Handle, Handel]"], "no column 'Handel' to keep: in.csv has Handle"),
        (["refresh.catalog=in.csv", "refresh.ssml=true", "pronunciations=lost.yaml"], "cannot read lost.yaml"),
        (["refresh.catalog=in.csv", "refresh.feed=tsv", "offer_id=ID"], "has no column 'ID'"),
        (["refresh.listings=in.csv", "refresh.max_words=8"], "are for voice titles"),
    ],
)
def test_settings_that_do_not_fit_are_refused_before_any_work(settings, message):
    write_csv(Path("in.csv"), ROWS)
    with pytest.raises(InputError, match=message):
        open_files(load_config("quick", settings), output="out")
    assert not Path("out").exists()
