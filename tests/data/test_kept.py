"""--keep, through the commands."""

import csv
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from shelftalk.core.model import Model
from shelftalk_flows.cli import main
from tests.helpers import read_csv

SAVED = Path(__file__).with_name("saved")
SHOPIFY = """\
Handle,Title,Vendor,Tags,Option1 Name,Option1 Value,Variant SKU,Variant Price
tea,,,,,16 oz,,-1.50
tea,Green Tea,Norvik,"hot, loose",Size,8 oz,0071,4.00
tea,,,,,,,
mug,???,Norvik,,Title,Default Title,0072,9.00
"""
MODELS = {"voice": "rules", "product": "consensus"}


def kept(task, file, *names, output="out.csv"):
    command = ["check", "--model", "policy"] if task == "check" else ["generate", task, "--model", MODELS[task]]
    assert main([*command, str(file), "-o", output, *(f"--keep={name}" for name in names)]) == 0
    return read_csv(Path(output)) if output.endswith(".csv") else None


def written(name, text):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize("task", ["voice", "product", "check"])
def test_a_variant_has_its_products_cells_but_never_another_variants(task):
    rows = kept(task, written("in.csv", SHOPIFY), "HANDLE", "variant_sku", "Tags", "Variant Price", "Title", "handle")
    assert [list(row.items())[-5:] for row in rows[:1]] == [
        [
            ("Handle", "tea"),
            ("Variant SKU", ""),
            ("Tags", "hot, loose"),
            ("Variant Price", "-1.50"),
            ("Title", "Green Tea"),
        ]
    ]
    assert [row["Variant SKU"] for row in rows] == ["", "0071", "0072"]
    assert "rejected" in rows[2].get("status", rows[2].get("issues"))


@pytest.mark.parametrize(
    ("file", "names", "cells"),
    [
        ("wix.csv", ["sku", "brand"], [["AB-100", "Lumora"], ["AB-250", "Lumora"], ["CM-50", "Lumora"]]),
        ("square.csv", ["Token", "Price"], [["T1", "8.00"], ["T2", "26.00"], ["T3", "4.00"]]),
        ("merchant-structured-title.xml", ["g:id", "title"], [["1", "Pizza Sauce 14 oz"], ["2", ""]]),
    ],
)
def test_shops_exports(file, names, cells):
    assert [list(row.values())[-2:] for row in kept("voice", SAVED / file, *names)] == cells


def test_a_variation_has_its_parents_tags_but_not_its_sku():
    export = "ID,Type,SKU,Name,Tags,Parent\n1,variable,TEE,Tee,summer,\n2,variation,,Tee - Red,,TEE\n"
    rows = kept("voice", written("in.csv", export), "sku", "tags")
    assert [(row["SKU"], row["Tags"]) for row in rows] == [("TEE", "summer"), ("", "summer")]


def test_a_product_has_each_value_of_its_listings_once():
    listings = (
        "product_id,title,shop,ean\nb,Acme Kettle,north,04\na,Acme Drill,east,07\nb,Acme Kettle,south,04\nb,,,04\n"
    )
    rows = kept("product", written("in.csv", listings), "shop", "ean")
    assert [(row["product_id"], row["shop"], row["ean"]) for row in rows] == [
        ("b", "north | south", "04"),
        ("a", "east", "07"),
    ]
    assert [row["shop"] for row in kept("check", "in.csv", "shop")] == ["north", "east", "south", ""]


def test_a_malformed_row_keeps_no_cell_that_may_have_moved():
    rows = kept("voice", written("in.csv", "shelf,title,code\n1,Acme Tea,A\n2,Acme Rice, Long,B\n"), "shelf", "code")
    assert [(row["status"], row["shelf"], row["code"]) for row in rows] == [("ok", "1", "A"), ("rejected", "2", "")]


def test_clashing_names_lose_nothing_and_all_cells_stay_text():
    file = written("in.csv", "title,status,input_status,good\nAcme Tea,draft,007,yes \n")
    theirs = {"input_input_status": "draft", "input_status": "007", "good": "yes "}
    kept("voice", file, "status", "input_status", "good", output="out.parquet")
    kept("voice", file, "status", "input_status", "good", output="out.jsonl")
    for row in (pq.read_table("out.parquet").to_pylist()[0], json.loads(Path("out.jsonl").read_text())):
        assert row["status"] == "ok"
        assert row.items() >= theirs.items()


def test_formulas_stay_text():
    kept("voice", written("in.csv", "title,=A1,b\nAcme Tea,@SUM(1),\t=1+1\n"), "=A1", "b")
    with Path("out.csv").open(newline="") as file:
        assert [cells[-2:] for cells in csv.reader(file)] == [["'=A1", "b"], ["'@SUM(1)", "'\t=1+1"]]


@pytest.mark.parametrize("name", ["Handel", ""])
def test_an_unknown_column_names_those_that_exist(name, capsys):
    assert main(["generate", "voice", written("in.csv", SHOPIFY), "-o", "out.csv", "--keep", name]) == 2
    assert "Handle, Title, Vendor" in capsys.readouterr().err
    assert not Path("out.csv").exists()


def test_kept_cells_reach_no_model(monkeypatch):
    given = []
    gather = Model.gather
    monkeypatch.setattr(Model, "gather", lambda model, rows: gather(model, (given.append(row) or row for row in rows)))
    [row] = kept("voice", written("in.csv", "title,cost\nAcme Tea,secret\n"), "cost")
    assert row["cost"] == "secret"
    assert given == [{"title": "Acme Tea"}]
