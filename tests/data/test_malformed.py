"""Rows whose cells cannot be told apart, and files that are cut off."""

import csv
import io
import random

import pytest

from shelftalk.common.errors import InputError
from shelftalk.data.formats.any_format import read_cells
from shelftalk.data.read import Source
from shelftalk.data.rows import CATALOG, screened
from shelftalk.data.settings import FileSettings
from shelftalk.data.snapshot import take_snapshot
from shelftalk.data.split import Split

HEADER = "id,title,brand,size\n"
GOOD = "".join(f"{n},Tea,Nimbo,{n} oz\n" for n in range(1, 21))


def source_of(tmp_path, text, name="a.csv"):
    (tmp_path / name).write_bytes(text.encode())
    return Source(tmp_path / name, FileSettings())


def faults(source):
    return [reason for _, reason in screened(source, CATALOG) if reason]


@pytest.mark.parametrize(
    ("rows", "reasons"),
    [
        ("21,Oat Bars, Honey,Tolly,6 ct\n", ["line 22 has 5 cells, and the header 4"]),
        ("21,Oat Bars, Honey,Tolly,\n", ["line 22 has 5 cells"]),
        ("21,Oil 1,5 l,,\n", ["line 22 has 5 cells"]),
        ('21,"Oat\nBars",,\n22,Oil 1,5 l,,1\n', ["line 24 has 5 cells"]),
        ('"21","Pan 12" wide","Ferrum",""\n', ["line 22 has a stray quote"]),
        ('21,"Sauce, 14 oz,Nimbo,\n', ["line 22 has a stray quote"]),
        ("21,Pizza\nSauce,Nimbo,14 oz\n", ["line 22 has 2 cells", "line 23 has 3 cells"]),
    ],
)
def test_a_malformed_row_is_rejected_with_its_line(tmp_path, rows, reasons):
    source = source_of(tmp_path, HEADER + GOOD + rows + "98,Rice,,\n99,Salt,,\n")
    for found, reason in zip(faults(source), reasons, strict=True):
        assert found.startswith(f"malformed row: {reason}")
    assert [row["title"] for row in source][-2:] == ["Rice", "Salt"]
    assert not source.cut_off


def test_malformed_rows_are_set_aside_and_many_refuse_the_file(tmp_path):
    bad = "21,Oat Bars, Honey,Tolly,6 ct\n"
    snapshot = take_snapshot(source_of(tmp_path, HEADER + bad * 5 + GOOD), Split(), tmp_path / "snapshots")
    assert (snapshot.metrics["rows"], snapshot.reasons) == (20, {"malformed row": 5})
    with pytest.raises(InputError, match=r"6 of its 26 rows are malformed. The first: line 2 has 5 cells"):
        source_of(tmp_path, HEADER + bad * 6 + GOOD).count()


def test_a_table_that_must_be_whole_is_refused_for_one_malformed_row(tmp_path):
    (path := tmp_path / "sheet.csv").write_text("item,score,correction\na,5,\nb,2,oat bars, honey\nc,4,\n")
    with pytest.raises(InputError, match="line 3 has 4 cells"):
        list(read_cells(path, ["item", "score"], FileSettings()).rows())


def test_json_lines_go_on_after_a_bad_line(tmp_path):
    source = source_of(tmp_path, '{"title": "Tea"}\n{"title": Rice}\n7\n\ufeff{"title": "Salt"}\n', "a.jsonl")
    assert [reason.split(" ")[2:4] for reason in faults(source)] == [["line", "2"], ["line", "3"]]
    assert (source.count(), source.cut_off, source.ends_with_newline) == (4, "", True)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.csv", HEADER + GOOD + "21,Oat Ba", "line 22, the last, has 2 of 4 cells"),
        ("a.csv", HEADER + GOOD + "21,Oat Ba\n", "line 22, the last, has 2 of 4 cells"),
        ("a.csv", HEADER + GOOD + "2", "line 22, the last, has 1 of 4 cells"),
        ("a.csv", HEADER + GOOD + '21,Oats,Tolly,"6,', "line 22, the last, ends inside a quoted cell"),
        ("a.csv", HEADER + GOOD + '21,"Oat\nBars, Honey\n', "line 22, the last, ends inside a quoted cell"),
        ("a.tsv", "id\ttitle\tsize\n1\tTea\t\n2\tRi", "line 3, the last, has 2 of 3 cells"),
        ("a.jsonl", '{"title": "Tea"}\n{"title": "Ri', "line 2 is not one whole JSON object"),
    ],
    ids=range(7),
)
def test_a_cut_off_row_is_rejected_and_told(tmp_path, name, text, reason):
    source = source_of(tmp_path, text, name)
    assert faults(source) == [f"malformed row: {source.cut_off}"]
    assert source.cut_off.startswith(reason)
    assert source.ends_with_newline == text.endswith("\n")
    assert [row.get("id") for row in source].count("2") <= 1  # half an id must not name another product


@pytest.mark.parametrize(
    "text",
    [HEADER + GOOD.strip(), HEADER + "1,Tea\n2,Rice,Nimbo\n3,Salt", HEADER + "1,Tea,Nimbo,\n2,Rice\n"],
    ids=["no last line end", "empty cells left out", "typed by hand"],
)
def test_a_whole_file_is_not_cut_off(tmp_path, text):
    source = source_of(tmp_path, text)
    assert (faults(source), source.cut_off, source.ends_with_newline) == ([], "", text.endswith("\n"))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_what_the_csv_module_writes_is_read_back(tmp_path, separator):
    draw = random.Random(0)
    pieces = ["Tea", "mild", ", ", "; ", "\n", "\r\n", '12"', '"Best"', " and "]
    rows = [[str(n), *("".join(["a", *draw.choices(pieces, k=8), "z"]) for _ in range(2))] for n in range(2_000)]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([["id", "title", "description"], *rows])
    assert [list(row.values()) for row in source_of(tmp_path, text.getvalue())] == rows
