import json

import pandas as pd
import pytest

from shelftalk.catalog.read import read_rows
from shelftalk.catalog.write import write_rows
from shelftalk.errors import InputError
from shelftalk.files import whole
from tests.helpers import read_csv

ROWS = [{"id": "007", "title": 'Tía Pan, 12"'}, {"id": "8", "title": "NA"}]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("clean.csv", 'id,title\n007,"Tía Pan, 12"""\n8,NA\n'),
        ("excel.csv", '\ufeffsep=;\r\nID; Title ;Price\r\n007;Tía Pan, 12";1,5\r\n;;\r\n\r\n8;NA;2\r\n'),
        ("report.csv", 'Title\n"Catalog, March\n\nid,title\n007,"Tía Pan, 12"""\n8,NA'),
        ("tabs.TSV", 'title\tid\nTía Pan, 12"\t007\nNA\t8\n'),
        ("lines.jsonl", '{"id": "007", "Title": "Tía Pan, 12\\""}\n\n{"ID": 8, "title": "NA", "other": {"a": 1}}\n'),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_rows(tmp_path / name, {}) == ROWS


def test_long_numeric_ids_survive_a_gap_in_their_column(tmp_path):
    long_id = 2**60 + 1
    pd.DataFrame({"id": pd.array([long_id, None], "Int64"), "title": ["a", "b"]}).to_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.jsonl").write_text(f'{{"id": {long_id}, "title": "a"}}\n{{"title": "b"}}')
    for name in ("a.parquet", "a.jsonl"):
        assert [row["id"] for row in read_rows(tmp_path / name, {})] == [str(long_id), ""]


def test_a_file_of_one_column_needs_no_quotes(tmp_path):
    (tmp_path / "a.csv").write_text('title\nSauce, 14 oz\n"Tea, 2 oz"\n')
    assert read_rows(tmp_path / "a.csv", {}) == [{"title": "Sauce, 14 oz"}, {"title": "Tea, 2 oz"}]


def test_a_setting_maps_columns(tmp_path):
    (tmp_path / "a.csv").write_text("TCIN,Product Name,title\n1,Tea,Mr\n")
    assert read_rows(tmp_path / "a.csv", {"id": "tcin", "title": "product name"}) == [{"id": "1", "title": "Tea"}]
    with pytest.raises(InputError, match="no column 'sku'"):
        read_rows(tmp_path / "a.csv", {"id": "sku"})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"sku;name\n1;Tea", "no column 'title'. Columns found: sku, name"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b"title,Title\na,b", "2 columns named 'title'"),
        ("a.csv", b"id,title\n1,Sauce, 14 oz\n", "Expected 2 fields"),
        ("a.csv", b'id,title\n1,"Tea\n2,Rice\n', "quote"),
        ("a.csv", b"title\nCaf\xe9", "not UTF-8"),
        ("a.jsonl", b'{"title": "a"}\n{"title": ', "line 2"),
        ("a.jsonl", b"[1]", "JSON object"),
        ("a.jsonl", b'{"title": "\\ud800"}', "not UTF-8"),
        ("a.parquet", b"title\na", "cannot read"),
        ("a.xlsx", b"", "must end in"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_rows(tmp_path / name, {})


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet"])
def test_what_is_written_reads_back(tmp_path, suffix):
    write_rows(tmp_path / f"out{suffix}", ROWS, ["id", "title"])
    assert read_rows(tmp_path / f"out{suffix}", {}) == ROWS


def test_a_formula_stays_text_in_csv_and_is_unchanged_in_json(tmp_path):
    rows = [{"id": "-5", "title": "=SUM(A1)"}]
    for name in ("out.csv", "out.jsonl"):
        write_rows(tmp_path / name, rows, ["id", "title"])
    assert read_csv(tmp_path / "out.csv") == [{"id": "-5", "title": "'=SUM(A1)"}]
    assert json.loads((tmp_path / "out.jsonl").read_text()) == rows[0]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(OSError, match="full"), whole(tmp_path / "out.csv") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]
