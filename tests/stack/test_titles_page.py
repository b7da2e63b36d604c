"""The Titles page in Chromium, after a refresh, and for a team."""

from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from shelftalk.core.results import Title
from shelftalk.lifecycle.review.queries import ReviewQueries
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.helpers import PATIENCE, read_csv, write_csv
from tests.lifecycle.refresh.shop import RefreshingShop
from tests.lifecycle.review.helpers import catalog_row, served
from tests.serving.titles_site import Tab, record, titles_app

MARKUP = "</textarea><img src=x onerror=document.title='run'>{{ 7*7 }}"
MILLISECONDS = 1000 * PATIENCE


@contextmanager
def browsing(browser, workspace, **options):
    """Gives a function that opens a tab."""
    errors = []
    with served(workspace.root) as server, browser.new_context(**options) as session:
        session.set_default_timeout(MILLISECONDS)

        def open_tab(query=""):
            page = session.new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(f"{server.url}/titles{query}")
            page.wait_for_selector(".title-row.current")
            return page

        yield open_tab
    assert errors == []


def wait_for(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=MILLISECONDS)


def pinned(workspace):
    return sorted(ReviewQueries(workspace, VOICE).pins().values())


def generate(workspace, catalog):
    words = ["generate", "voice", str(catalog), "-o", "titles.csv", "--model", "rules"]
    assert not main([*words, "--workspace", str(workspace.root)])
    return {row["id"]: row["voice_title"] for row in read_csv(Path("titles.csv")) if row["status"] == "pinned"}


def test_from_generate_to_a_served_pin_by_keyboard(browser, tmp_path):
    workspace = Workspace.at(tmp_path / "workspace")
    workspace.root.mkdir()
    rows = [catalog_row("sauce", "Acme Pizza Sauce, 14 oz", container="jar"), catalog_row("mug", "Nimbo Mug")]
    generate(workspace, write_csv(tmp_path / "export.csv", rows))
    (tmp_path / "export.csv").unlink()
    with browsing(browser, workspace) as open_tab:
        page = open_tab()
        page.keyboard.press("/")
        page.keyboard.type("pizza")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.wait_for_selector(".title-row.current")
        page.keyboard.press("c")
        page.keyboard.type(" extra")  # "x" and "a" are no shortcuts here
        page.keyboard.press("Enter")
        wait_for(page, ".error", "invents the word 'extra'")
        typed = "a 14 ounce jar of acme pizza sauce extra"
        assert page.input_value("textarea") == typed
        assert pinned(workspace) == []
        page.keyboard.press("Tab")
        page.keyboard.type("it is on the label")
        page.keyboard.press("Enter")
        wait_for(page, ".title-row", "it is on the label")
    assert generate(workspace, write_csv(tmp_path / "export.csv", rows)) == {"sauce": typed}


def test_keys_twins_undo_and_a_second_tab(browser, tmp_path):
    workspace = Workspace.at(tmp_path)
    titles = {"mug": "Nimbo Red Mug", "cap": "Nimbo Cap", "twin": "Nimbo Red Mug", MARKUP: f"Tea {MARKUP}"}
    record(workspace, [(catalog_row(key, title), Title(title.lower(), 0.5)) for key, title in titles.items()])
    with browsing(browser, workspace) as open_tab:
        other = open_tab()
        page = open_tab()
        assert page.locator("main img").count() == 0
        page.keyboard.down("a")
        wait_for(page, "#told", "Pinned the title of mug")
        page.keyboard.down("a")  # held down
        page.keyboard.up("a")
        page.keyboard.press("c")
        page.keyboard.type(" oops")
        page.keyboard.press("Escape")
        assert page.get_attribute(".current", "data-id") == "cap"
        assert "Pinned by" in page.inner_text("[data-id=twin]")
        assert page.inner_text("#found") == "2"
        page.keyboard.press("a")
        wait_for(page, "#told", "Pinned the title of cap")
        assert pinned(workspace) == ["nimbo cap", "nimbo red mug"]
        page.keyboard.press("x")
        wait_for(page, "#told", "Unpinned the title of twin")
        for key in ("twin", "cap"):
            page.keyboard.press("u")
            wait_for(page, "#told", f"Took back the change to {key}")
        assert pinned(workspace) == ["nimbo red mug"]

        other.keyboard.press("c")
        other.fill(".current textarea", "a red nimbo mug")
        other.keyboard.press("Enter")
        wait_for(other, ".current .error", "changed meanwhile")
        wait_for(other, ".current", "Pinned by")
        assert pinned(workspace) == ["nimbo red mug"]
        other.keyboard.press("Enter")
        wait_for(other, "#told", "Pinned the title of mug")
        assert pinned(workspace) == ["a red nimbo mug"]


def test_a_shortened_title_on_a_phone(browser, tmp_path):
    workspace = Workspace.at(tmp_path)
    long_row = (catalog_row("9" * 300, "x" * 900), Title("x" * 900, 0.9))
    record(workspace, [(catalog_row("mug", "Nimbo Red Mug"), Title("a nimbo mug", 0.5)), long_row], max_words=3)
    with browsing(browser, workspace, viewport={"width": 360, "height": 740}, has_touch=True) as open_tab:
        page = open_tab()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        row = page.locator("[data-id=mug]")
        row.get_by_role("button", name="Accept").tap()
        row.get_by_role("textbox").fill("a nimbo red mug")
        row.get_by_role("checkbox").tap()
        row.get_by_role("button", name="Save").tap()
        wait_for(page, "#told", "Pinned")
        assert pinned(workspace) == ["a nimbo red mug"]
        page.get_by_role("button", name="Undo").tap()
        wait_for(page, "#told", "Took back")
        assert pinned(workspace) == []


def test_a_title_that_is_accepted_after_a_refresh_is_pinned_in_the_next(tmp_path):
    rows = [catalog_row("sauce", "Acme Pizza Sauce &amp; Dip, 14 oz"), catalog_row("mug", "Nimbo Mug")]
    shop = RefreshingShop(tmp_path, rows, "unused", "refresh.retrain=false", "processes=1")
    shop.refresh(rows)
    tab = Tab(titles_app(Workspace.at(shop.workspace))).open()
    written = {row["id"]: row["voice_title"] for row in read_csv(tmp_path / "out/voice.csv")}
    assert {key: tab.row(key).select_one(".served").text for key in tab.ids} == written
    tab.accept("sauce")
    shop.refresh(rows)
    assert [row["status"] for row in read_csv(tmp_path / "out/voice.csv")] == ["pinned", "ok"]
    assert tab.open().ids == ["mug"]


def test_a_team_shares_the_titles_of_refresh_and_the_pins(office, tmp_path):
    worker = Workspace.at(tmp_path / "worker", office.team)
    for title in ("Old Tea", "Acme Tea"):
        record(worker, [(catalog_row("tea", title), Title(title.lower(), 0.5))], "refresh")
    record(worker, [(catalog_row("trial", "Mug"), Title("a mug", 0.5))])
    assert len((worker.store / "current-titles").rglob("*")) == 1

    tab = Tab(titles_app(office.workspace)).open()
    assert tab.ids == ["tea"]
    tab.accept("tea")
    corrected = tab.open(status="pinned").send("pin", "tea", title="an acme tea")
    assert pinned(worker) == ["an acme tea"]
    tab.send("undo", "tea", ticket=corrected["ticket"])
    assert pinned(worker) == ["acme tea"]
