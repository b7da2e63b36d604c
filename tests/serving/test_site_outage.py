from fastapi.testclient import TestClient

from shelftalk.common.errors import OutageError
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.storage.workspace import Workspace
from tests.serving.titles_site import titles_app


def test_a_lost_store_is_told_without_its_address(tmp_path, monkeypatch, capsys):
    def fail(self):
        raise RuntimeError("a library's own error") from OutageError("lost the database at db.example")

    browser = TestClient(titles_app(Workspace.at(tmp_path), links_only=True), "http://127.0.0.1:8765")
    monkeypatch.setattr(Reviews, "reading", fail)
    page = browser.get("/join/a-secret")
    assert page.status_code == 503
    assert "cannot be reached" in page.text
    assert "db.example" not in page.text
    assert "db.example" in capsys.readouterr().err
