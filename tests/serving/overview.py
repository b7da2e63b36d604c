"""Reading the Overview page in a test."""

from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from shelftalk.lifecycle.overview import background
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.settings import LifecycleSettings
from shelftalk.serving.review_site.app import make_app
from shelftalk.serving.review_site.site import Site
from shelftalk.text.lexicon import default_lexicon
from tests.helpers import PATIENCE


def wait_for_mlflow(monkeypatch, seconds=PATIENCE):
    """So that a busy machine does not make the page go without it."""
    monkeypatch.setattr(background, "FIRST_WAIT_SECONDS", seconds)
    monkeypatch.setattr(background, "WAIT_SECONDS", seconds)


def visit(workspace, address="http://127.0.0.1:8765", **options):
    site = Site(workspace, LifecycleSettings(), Reviews(workspace), lambda *_: default_lexicon(), **options)
    return TestClient(make_app(site), address)


def select(response, selector):
    return BeautifulSoup(response.text, "html.parser").select(selector)


def texts(response, selector):
    return [" ".join(found.get_text(" ").split()) for found in select(response, selector)]


def text(response, selector="main"):
    [found] = texts(response, selector)
    return found


def card(client):
    """The voice champion's marks, and the command that comes next."""
    page = client.get("/overview")
    commands = [command.partition(" --workspace")[0] for command in texts(page, "#voice .command")]
    return texts(page, "#voice .marks .badge"), commands
