"""Who may open the engineer's pages."""

import getpass

import pytest

from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli import main
from tests.lifecycle.review.helpers import shown, teas
from tests.serving.overview import text, texts, visit

PAGES = ("/overview", "/overview/rounds", "/overview/rounds/1", "/titles")


@pytest.fixture
def workspace(tmp_path):
    teas(tmp_path)
    return Workspace.at(tmp_path)


@pytest.fixture
def invite(workspace, capsys):
    def link_for(*words):
        assert main(["review", "invite", *words, "--url=http://review.test", f"--workspace={workspace.root}"]) == 0
        return capsys.readouterr().out.strip()

    return link_for


def shared(workspace):
    return visit(workspace, "http://review.test", links_only=True)


def test_whoever_is_at_the_machine_is_an_engineer(workspace):
    client = visit(workspace)
    page = client.get("/overview")
    assert text(page, "header .rater") == getpass.getuser()
    assert texts(page, "nav [aria-current]") == ["Overview"]
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert texts(client.post("/name", data={"name": "ann"}), "nav a") == ["Overview", "Titles", "Rate"]


@pytest.mark.parametrize("headers", [{"host": "shop.test"}, {"x-forwarded-for": "192.0.2.1"}])
def test_without_links_it_answers_no_other_host_and_no_proxy(workspace, headers):
    page = visit(workspace).get("/overview", headers=headers)
    assert (page.status_code, texts(page, "nav")) == (403, [])


def test_a_raters_link_opens_no_engineers_page_and_shows_none(workspace, invite):
    invite("Maria", "--engineer")
    client = shared(workspace)
    client.post("/name", data={"name": "maria"})
    assert [client.get(path).status_code for path in PAGES] == [403] * len(PAGES)
    rating = client.get(invite("Ann"))
    assert shown(rating)
    refusals = [client.get(path) for path in PAGES]
    assert [page.status_code for page in refusals] == [403] * len(PAGES)
    for page in (rating, *refusals, client.get("/nothing")):
        assert "/overview" not in page.text and "/titles" not in page.text


def test_an_engineers_link_opens_them_until_another_link_replaces_it(workspace, invite):
    client = shared(workspace)
    page = client.get(invite("Maria", "--engineer"))
    assert (page.url.path, text(page, "header .rater")) == ("/overview", "maria")
    assert shown(client.get("/rate/voice"))
    as_a_rater = invite("maria")
    assert client.get("/overview").status_code == 403
    assert shown(client.get(as_a_rater))
    assert client.get("/overview").status_code == 403
