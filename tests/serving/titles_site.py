"""Outputs that no model wrote, and the Titles page that shows them."""

from pathlib import Path

from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from shelftalk.core.model import Model
from shelftalk.lifecycle.current_titles.copies import current_copies
from shelftalk.lifecycle.current_titles.recording import recording
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.serving.review_site.app import make_app
from shelftalk.serving.review_site.site import Site
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon
from tests.helpers import PATIENCE


def record(workspace, titled, command="generate", task=VOICE, max_words=None):
    """`titled` has pairs of an item and its title."""
    model = Model.untrained(task, task.untrained[0], default_lexicon())
    model.max_words = max_words
    with recording(workspace, model, command, Path("export.csv"), Path(f"{command}.csv")) as observer:
        for item, title in titled:
            observer(item, title)


def titles_app(workspace, links_only=False):
    return make_app(Site(workspace, LifecycleSettings(), Reviews(workspace), lambda *_: default_lexicon(), links_only))


def change(client, page, row, action, **fields):
    """Posts what the page's script would for that row."""
    titles = page.select_one("#titles")
    identity = {name: titles[f"data-{name}"] for name in ("task", "output")}
    identity |= {name: row[f"data-{name}"] for name in ("number", "source", "seen")}
    return client.post(f"/titles/{action}", data=identity | fields)


class Tab:
    """One browser tab. What it shows changes only when it loads a page."""

    def __init__(self, app):
        self.app = app
        self.client = TestClient(app, "http://127.0.0.1:8765")

    def open(self, address="/titles", **query):
        for task in ("voice", "product"):
            for copy in current_copies(self.app.state.site.workspace, task):
                self.app.state.titles.indexes.prepare(copy, PATIENCE)
        self.reply = self.client.get(address, params=query or None)
        self.page = BeautifulSoup(self.reply.text, "html.parser")
        return self

    @property
    def ids(self):
        return [row["data-id"] for row in self.page.select(".title-row")]

    @property
    def text(self):
        return " ".join(self.page.select_one("main").text.split())

    def row(self, key):
        [row] = self.page.find_all(attrs={"data-id": key})
        return row

    def send(self, action, key, **fields):
        return change(self.client, self.page, self.row(key), action, **fields).json()

    def accept(self, key):
        return self.send("pin", key, title=self.row(key).select_one(".served").text)
