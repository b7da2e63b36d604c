"""The last refresh, as Overview shows it."""

import pytest

from shelftalk.common.errors import InputError
from shelftalk.storage.workspace import Workspace
from tests.lifecycle.refresh.shop import RefreshingShop
from tests.serving.overview import select, text, texts, visit, wait_for_mlflow

ROWS = [{"id": str(number), "title": f"Acme Green Tea {number + 1} oz"} for number in range(20)]


def test_it_shows_what_changed_and_what_went_wrong(tmp_path, monkeypatch):
    wait_for_mlflow(monkeypatch)
    shop = RefreshingShop(tmp_path, ROWS, "unused", "refresh.retrain=false", "processes=1")
    client = visit(Workspace.at(shop.workspace))
    assert "None has run" in text(client.get("/overview"), "#refresh")

    shop.refresh(ROWS[:18])
    shop.refresh([ROWS[1] | {"title": "Acme Mint Tea"}, *ROWS[2:]])
    changes = ["new 2", "changed 1", "removed 1", "unchanged 16"]
    page = client.get("/overview")
    assert (text(page, "#refresh .badge"), texts(page, "#refresh .figures div")) == ("finished", changes)
    assert "shelftalk up" in text(page, "#no-mlflow")
    assert not select(page, "a[href^=http]")

    with pytest.raises(InputError):
        shop.refresh(ROWS[:5])
    page = client.get("/overview")
    assert (text(page, "#refresh .badge"), texts(page, "#refresh .figures div")) == ("not refreshed", changes)
    assert "it has 5 usable products, and a recent export had 19" in text(page, "#refresh .reason")

    with pytest.raises(MemoryError), shop.running("refresh"):
        assert text(client.get("/overview"), "#refresh .badge") == "not finished"
        raise MemoryError
    assert text(client.get("/overview"), "#refresh .badge") == "failed"
