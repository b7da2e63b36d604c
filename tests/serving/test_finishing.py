"""The limit on words and the telling apart of neighbors reach every way of using a model."""

import pytest

import shelftalk
from shelftalk.storage.workspace import Workspace
from shelftalk_flows.cli import main
from tests.helpers import read_csv, write_csv
from tests.serving.test_api import serving

LONG = {"title": "Harrow Lane Classic Homestyle Pizza Sauce with Garden Basil, 14 oz", "brand": "Harrow Lane"}
KEPT = {"14", "ounces", "harrow", "lane", "pizza", "sauce"}
# They differ only in what a limit of eight words would cut.
NEIGHBORS = [LONG | {"id": "1"}, LONG | {"id": "2", "title": LONG["title"].replace("Basil", "Oregano")}]


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path / "none")


def test_every_way_gives_the_same_short_titles(workspace, tmp_path):
    rows = shelftalk.load("voice", "rules", workspace=workspace.root).predict(NEIGHBORS, max_words=8)
    titles = [row["voice_title"] for row in rows]
    for title, own_word in zip(titles, ["basil", "oregano"], strict=True):
        assert KEPT | {own_word} <= set(title.split())

    batch = serving(workspace).post("/v1/voice/batch", json={"items": NEIGHBORS, "max_words": 8}).json()
    assert batch["items"] == [row | {"version": None} for row in rows]

    write_csv(tmp_path / "catalog.csv", NEIGHBORS)
    command = ["generate", "voice", str(tmp_path / "catalog.csv"), "-o", str(tmp_path / "titles.csv")]
    assert main([*command, "--model=rules", "--max-words=8", f"--workspace={workspace.root}"]) == 0
    assert [row["voice_title"] for row in read_csv(tmp_path / "titles.csv")] == titles


@pytest.mark.parametrize(("max_words", "status"), [(8, "ok"), (2, "too_long")])
def test_one_title_fits_or_says_that_it_does_not(workspace, capsys, max_words, status):
    reply = serving(workspace).post("/v1/voice", json=LONG | {"max_words": max_words}).json()
    words = reply["voice_title"].split()
    assert reply["status"] == status
    assert (len(words) <= max_words) == (status == "ok")
    assert KEPT - {"ounces"} <= set(words)

    command = ["say", LONG["title"], "--brand", LONG["brand"], f"--workspace={workspace.root}"]
    assert main([*command, f"--max-words={max_words}"]) == 0
    printed = capsys.readouterr()
    assert printed.out.strip() == reply["voice_title"]
    assert ("too_long" in printed.err) == (status == "too_long")


@pytest.mark.parametrize("max_words", [0, -1, 2.5, True, "8"])
def test_a_limit_that_is_no_count_is_refused(workspace, max_words):
    with pytest.raises(shelftalk.InputError, match="whole number"):
        shelftalk.load("voice", "rules", workspace=workspace.root).predict([LONG], max_words=max_words)
    assert serving(workspace).post("/v1/voice", json=LONG | {"max_words": max_words}).status_code == 422


@pytest.mark.parametrize(
    ("task", "body", "place"),
    [
        ("voice", {"items": [LONG | {"max_words": 8}]}, ["body", "items", 0, "max_words"]),
        ("product", {"items": [{"listings": [LONG]}], "max_words": 8}, ["body", "max_words"]),
    ],
)
def test_a_limit_in_the_wrong_place_is_not_ignored(workspace, task, body, place):
    reply = serving(workspace).post(f"/v1/{task}/batch", json=body)
    assert (reply.status_code, reply.json()["detail"][0]["loc"]) == (422, place)
