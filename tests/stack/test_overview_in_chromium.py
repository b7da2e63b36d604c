"""Overview in Chromium, beside a team's MLflow server. All ratings here are made up."""

import pytest
from playwright.sync_api import expect

from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import SYSTEMS, VOICE
from tests.helpers import PATIENCE
from tests.lifecycle.gate.shop import Shop
from tests.lifecycle.review.helpers import served
from tests.mlflow_server import mlflow_server

TIMEOUT = 1000 * PATIENCE  # milliseconds
PHONE = {"width": 360, "height": 700}


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT)
        yield context.new_page()


def see(page, words):
    expect(page.get_by_text(words).first).to_be_visible(timeout=TIMEOUT)


def test_its_links_open_mlflows_pages_and_it_outlives_the_server(page, tmp_path, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "echo", "tests.lifecycle.gate.shop:Echo")
    monkeypatch.setenv("SHELFTALK_PREFIX", "grocery-")
    with mlflow_server(tmp_path / "mlflow") as mlflow:
        monkeypatch.setenv("SHELFTALK_MLFLOW", mlflow)
        shop = Shop(VOICE, Workspace.at("shop"))
        shop.register("plus")
        shop.open(1)
        shop.rate(lambda role, at: 2, raters=("ann", "b" * 60))
        shop.promote()
        with shop.tracker.start("refresh") as refresh:
            pass
        with served("shop") as site:
            page.goto(f"{site.url}/overview")
            see(page, "echo:1 failed the gate")
            see(page, "1 version in MLflow")  # if MLflow was slow, the page reloads by itself
            links = {link.inner_text(): link.get_attribute("href") for link in page.locator("a[href^=http]").all()}

            page.set_viewport_size(PHONE)
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
            page.get_by_role("link", name="Round 1").press("Enter")
            see(page, "All closed rounds")

        page.set_viewport_size({"width": 1400, "height": 900})
        on_its_page = {
            "All runs in MLflow": "refresh",
            "1 version in MLflow": "Version 1",
            "echo:1": "Source Run",
            "Its run in MLflow": refresh.id,
        }
        assert links.keys() == on_its_page.keys()
        for name, words in on_its_page.items():
            page.goto("about:blank")
            page.goto(links[name])
            see(page, words)

    with served("shop") as site:
        page.goto(f"{site.url}/overview")
        see(page, f"cannot reach MLflow at {mlflow}")
        see(page, "echo:1 failed the gate")
