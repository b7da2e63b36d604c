import gzip
import json

import pandas as pd
import pytest
from openpyxl import Workbook

from shelftalk.common.errors import InputError
from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from shelftalk.data.write import write_rows
from shelftalk.storage.files import atomic_write
from tests.helpers import read_csv, read_rows

ROWS = [{"id": "007", "title": 'Tía Pan, 12"'}, {"id": "8", "title": "NA"}]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("clean.csv", 'id,title\n007,"Tía Pan, 12"""\n8,NA\n'),
        ("excel.csv", '\ufeffsep=;\r\nID; Title ;Price\r\n007;Tía Pan, 12";1,5\r\n;;\r\n\r\n8;NA;2\r\n'),
        ("report.csv", 'Title\n"Catalog, March\n\nid,title\n007,"Tía Pan, 12"""\n8,NA'),
        ("tabs.TSV", 'title\tid\nTía Pan, 12"\t007\nNA\t8\n'),
        ("lines.jsonl", '{"id": "007", "Title": "Tía Pan, 12\\""}\n\n{"ID": 8, "title": "NA", "other": {"a": 1}}\n'),
        ("array.json", '\ufeff[{"id": "007", "Title": "Tía Pan, 12\\""},\n{}, {"ID": 8, "title": "NA", "a": [1.5]}]'),
        ("usual.csv", 'SKU, productName, Vendor\n007, "Tía Pan, 12""", Acme\n8, NA,,\n'),
        ("joined.csv", 'id,title\n007,"Tía Pan, 12"""\nid,title\n8,NA\n'),
        (
            "rss.xml",
            '<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title><item><title>Sale</title>'
            '<g:id>007</g:id><g:title><![CDATA[Tía Pan, 12"]]></g:title><g:shipping><g:id>9</g:id></g:shipping></item>'
            "<item/><item><g:id> 8 </g:id><title>NA</title></item></channel></rss>",
        ),
        (
            "atom.xml",
            '\ufeff<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>007</id><title>Tía Pan, 12&quot;</title>'
            "</entry><entry><id>8</id><title>NA</title></entry></feed>",
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    (tmp_path / f"wide-{name}").write_bytes(text.removeprefix("\ufeff").encode("utf-16"))
    assert read_rows(tmp_path / name) == read_rows(tmp_path / f"{name}.gz") == ROWS
    assert read_rows(tmp_path / f"wide-{name}") == ROWS


def test_a_workbook_gives_the_sheet_with_the_products_as_excel_shows_it(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Spring")
    for cells in (["Catalog"], [], ["ID", "Title"], [7, ROWS[0]["title"]], [], [8.0, "NA"]):
        sheet.append(cells)
    sheet["A4"].number_format = "000"
    book.save(path := tmp_path / "a.xlsx")
    assert read_rows(path) == ROWS

    book.copy_worksheet(sheet).title = "Summer"
    book["Summer"]["B6"] = "Tea"
    book.save(path)
    with pytest.raises(InputError, match=r"Spring, Summer are alike.*--set sheet="):
        read_rows(path)
    assert read_rows(path, sheet="Summer")[1]["title"] == "Tea"
    with pytest.raises(InputError, match="the nearest is 'Summer'"):
        read_rows(path, sheet="Sumer")


def test_an_export_that_is_rewritten_while_it_is_read_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("title\nTea\n")
    source = Source(path, FileSettings())
    path.write_text("title\nTea\nRice\n")
    with pytest.raises(InputError, match="changed while"):
        source.count()


def test_long_numeric_ids_survive_a_gap_in_their_column(tmp_path):
    long_id = 2**60 + 1
    pd.DataFrame({"id": pd.array([long_id, None], "Int64"), "title": ["a", "b"]}).to_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.jsonl").write_text(f'{{"id": {long_id}, "title": "a"}}\n{{"title": "b"}}')
    (tmp_path / "a.json").write_text(f'[{{"id": {long_id * 10**9}, "title": "a"}}]')
    assert read_rows(tmp_path / "a.json")[0]["id"] == str(long_id * 10**9)
    for name in ("a.parquet", "a.jsonl"):
        assert [row["id"] for row in read_rows(tmp_path / name)] == [str(long_id), ""]


def test_a_file_of_one_column_needs_no_quotes(tmp_path):
    (tmp_path / "a.csv").write_text('title\nSauce, 14 oz\n"Tea, 2 oz"\n')
    assert read_rows(tmp_path / "a.csv") == [{"title": "Sauce, 14 oz"}, {"title": "Tea, 2 oz"}]


def test_a_setting_maps_columns(tmp_path):
    (tmp_path / "a.csv").write_text("TCIN,Product Name,title\n1,Tea,Mr\n")
    assert read_rows(tmp_path / "a.csv", columns={"id": "tcin", "title": "product name"}) == [
        {"id": "1", "title": "Tea"}
    ]
    with pytest.raises(InputError, match="no column 'sku'"):
        read_rows(tmp_path / "a.csv", columns={"id": "sku"})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"nr;artikel\n1;Tea", "no column 'title'. Columns found: nr, artikel"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b"title,Title\na,b", "2 columns named 'title'"),
        ("a.csv", b"id,title\n1,Sauce, 14 oz\n", "line 2 has 3 cells, and the header 2"),
        ("a.csv", b'id,title\n1,"Tea\n', "quote"),
        ("a.csv", b"title\nCaf\xe9", "not UTF-8.*--set encoding="),
        ("a.jsonl", b'\n{"title": ', "line 2"),
        ("a.jsonl", b"[1]", "JSON object"),
        ("a.jsonl", b'{"title": "\\ud800"}', "half of a character"),
        ("a.json", b'[{"title": "a"}, {"title": ', "not valid JSON after item 1"),
        ("a.json", b'[{"title": "a"}][{"title": "b"}]', "not valid JSON after item 1"),
        ("a.json", b'{"title": "Shop", "products": []}', "must be a JSON array"),
        ("a.json", b"", "not valid JSON"),
        ("a.parquet", b"title\na", "cannot read"),
        ("a.xls", b"", "must end in"),
        ("a.xlsx", b"title\na", "no Excel workbook"),
        ("a.csv.gz", b"title\na", "Not a gzipped file"),
        ("a.csv.gz", gzip.compress(b"title\na\nb", mtime=0)[:-9], "ended before"),
        ("a.xml", b"<rss><item><title>Tea</title></item>", "not valid XML"),
        ("a.xml", b"<rss><channel><title>Shop</title></channel></rss>", "no <item>"),
        ("a.xml", b"<rss><item><title>Caf\xe9</title></item></rss>", "--set encoding="),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_rows(tmp_path / name)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet"])
def test_what_is_written_reads_back(tmp_path, suffix):
    write_rows(tmp_path / f"out{suffix}", ROWS, ["id", "title"])
    assert read_rows(tmp_path / f"out{suffix}") == ROWS


def test_a_formula_stays_text_in_csv_and_is_unchanged_in_json(tmp_path):
    rows = [{"id": "-5", "title": "=SUM(A1)"}]
    for name in ("out.csv", "out.jsonl"):
        write_rows(tmp_path / name, rows, ["id", "title"])
    assert read_csv(tmp_path / "out.csv") == [{"id": "-5", "title": "'=SUM(A1)"}]
    assert json.loads((tmp_path / "out.jsonl").read_text()) == rows[0]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(OSError, match="full"), atomic_write(tmp_path / "out.csv") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]
