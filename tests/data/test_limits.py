import gzip
import zipfile

import pytest

from shelftalk.common.errors import InputError
from shelftalk.data.formats import limits
from tests.helpers import read_rows

MB = 2**20


def refused(path, cause):
    with pytest.raises(InputError, match=cause):
        read_rows(path)


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        ("a.csv", "title,description\nTea,", "\n"),
        ("a.jsonl", '{"title": "Tea", "description": "', '"}'),
        ("a.json", '[{"title": "Tea", "description": "', '"}]'),
        ("a.xml", "<rss><item><title>Tea</title><description>", "</description></item></rss>"),
    ],
    ids=["csv", "jsonl", "json", "xml"],
)
def test_a_cell_and_a_row(tmp_path, name, start, end):
    (path := tmp_path / name).write_text(start + "x" * limits.MAX_CELL_CHARACTERS + end)
    assert len(read_rows(path)[0]["description"]) == limits.MAX_CELL_CHARACTERS
    path.write_text(start + "x" * (limits.MAX_CELL_CHARACTERS + 1) + end)
    refused(path, "cell of over 5,000,000 characters")
    path.write_text(start + "x" * (limits.MAX_ROW_BYTES + MB))
    refused(path, "larger than 32 MB")


def test_rows_within_the_limit_may_add_up_to_more(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW_BYTES", MB)
    (path := tmp_path / "a.csv").write_text("title,description\n" + f"Tea,{'x' * (MB // 2)}\n" * 40)
    assert len(read_rows(path)) == 40


@pytest.mark.parametrize("depth", [limits.MAX_NESTING + 1, 100_000])
def test_nesting(tmp_path, depth):
    def write(depth):
        (tmp_path / "a.jsonl").write_text('{"title": "Tea", "a": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}")
        inner = "<a>" * (depth - 2) + "</a>" * (depth - 2)
        (tmp_path / "a.xml").write_text(f"<rss><item><title>Tea</title>{inner}</item></rss>")
        (tmp_path / "a.json").write_text(f"[{(tmp_path / 'a.jsonl').read_text()}]")
        return tmp_path / "a.jsonl", tmp_path / "a.json", tmp_path / "a.xml"

    for path in write(limits.MAX_NESTING):
        assert read_rows(path) == [{"title": "Tea"}]
    for path in write(depth):
        refused(path, "nested more than 64 deep")


def test_a_file_that_unpacks_to_too_much(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"title\n") + gzip.compress(b"a\n" * 8 * MB) * 20)
    refused(tmp_path / "a.csv.gz", "unpacks to more than 256 MB")
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", bytes(257 * MB))
    refused(tmp_path / "a.xlsx", "unpacks to more than 256 MB")
    with zipfile.ZipFile(tmp_path / "nested.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "a.xlsx", "a.xlsx")
    refused(tmp_path / "nested.zip", "unpacks to more than 256 MB")
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.xlsx").read_bytes())  # its one file is XML
    refused(tmp_path / "a.zip", "unpacks to more than 256 MB")


@pytest.mark.parametrize("entity", ['"Tea"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_not_expanded(tmp_path, entity):
    (tmp_path / "secret.txt").write_text("Tea")
    (tmp_path / "a.xml").write_text(f"<!DOCTYPE rss [<!ENTITY a {entity}>]><rss><item><title>&a;</title></item></rss>")
    refused(tmp_path / "a.xml", "entities")
