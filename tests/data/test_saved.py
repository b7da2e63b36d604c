"""Files as people and shops save them, from their bytes to what `rules` says."""

import json
import os
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.data.read import Source
from shelftalk.data.rows import LISTINGS, PRODUCT_COLUMNS, find_pin, screened, source_digest
from shelftalk.data.settings import FileSettings
from shelftalk.data.write import write_rows
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import default_lexicon
from tests.helpers import read_rows

SAVED = Path(__file__).with_name("saved")
WATER = "500 milliliters of nimbo water"
REJECTED = ""


def outputs(path, task="voice", system="rules"):
    model = Model.untrained(TASKS[task], system, default_lexicon())
    return model.predict(Source(path, FileSettings(), table=model.task.table))


def spoken(path):
    return [output["voice_title"] for output in outputs(path)]


def saved(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


TITLES = {
    "stray-quote.csv": ["a ferrum skillet", WATER, "a pack of 6 tolly bars", "a harrow lane pan 12 inch", "last soap"],
    "quoted-word.tsv": ["500 milliliters of best ever nimbo water", "tolly bars"],
    "unquoted-comma.csv": [WATER, REJECTED],
    "joined-exports.csv": [WATER, "a pack of 6 tolly bars", "1 liter of ferrum olive oil"],
    "twice-named-column.csv": ["a verdana 5 kilogram coco coir block", "250 milliliters of aquilo root tonic"],
    "error-cells.csv": [
        *(REJECTED, "tolly oat bars", "ferrum oil", WATER, REJECTED, "a pack of 6 oat bars", "1 liter of oat milk"),
        *("1 kilogram of rice", "nimbo size 12 tea", "nimbo tea"),
    ],
    "double-encoded.csv": ["12 ounces of café olé coffee", "12 ounces of smucker's jam"],
    "utf-16.txt": ["12 ounces of café olé coffee"],
    "line-break.xlsx": ["14 ounces of pizza sauce", "olive size 16 oil"],
    "merchant-structured-title.xml": ["14 ounces of pizza sauce", "750 milliliters of olive oil"],
    "shopify-current.csv": [
        *("14 ounces of harrow lane pizza sauce", "norvik mint green tea", "12 ounces of norvik mint green tea"),
        *("a norvik size l cotton tee", "a norvik 25 dollar gift card"),
    ],
    "woocommerce-brands.csv": [
        "14 ounces of harrow lane pizza sauce",
        "750 milliliters of harrow lane norvik olive oil",
    ],
    "woocommerce-german.csv": ["olive oil", "500 milliliters of olive oil", "1 liter of olive oil"],
    "wix.csv": [
        "100 milliliters of lumora argan body oil",
        "250 milliliters of lumora argan body oil",
        "50 grams of lumora clay mask",
    ],
    "square.csv": [
        "250 grams of highland coffee beans",
        "1 kilogram of highland coffee beans",
        "a pack of 100 paper filters",
    ],
}


@pytest.mark.parametrize("name", TITLES)
def test_what_is_said(name):
    assert spoken(SAVED / name) == TITLES[name]


@pytest.mark.parametrize(("name", "cause"), [("header-only.csv", "no rows"), ("two-sheets.xlsx", "Food, Home")])
def test_what_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        read_rows(SAVED / name)


def test_merchant_fields():
    sauce, oil, *clothes = spoken(SAVED / "merchant-fields.tsv")
    assert (sauce, oil) == ("a 6 pack of 14 ounce harrow lane pizza sauce", "750 milliliters of harrow lane olive oil")
    assert [title.split().count("red") - title.split().count("blue") for title in clothes] == [1] * 2 + [-1] * 13
    assert not [title for title in clothes if any(unit in title for unit in ("liter", "gram", "meter", "watt"))]


def test_a_literal_line_break_in_a_woocommerce_description():
    description = read_rows(SAVED / "woocommerce-brands.csv")[0]["description"]
    assert description.splitlines() == ["Slow cooked.", "No added sugar.", "", "Keep cool and dry."]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (
            "title,size,multipack,unit_pricing_measure,product_type\n"
            "Cola 6 x 330ml,,6,1980ml,\nCola,,6,2 l,\nShampoo,#N/A,1,16 floz,\nHarlow Slim,34L,,,Clothing > Men\n",
            [
                "a 6 pack of 330 milliliter cola",
                "a 6 pack of cola",
                "16 fluid ounces of shampoo",
                "a harlow slim 34 long",
            ],
        ),
        (
            "title,color,material\nMug,Red,Clay\nMug,Teal,Clay\nLamp,Red,Brass\n",
            ["a red mug", "a teal mug", "a lamp"],
        ),
        ('id\tstructured_title\n1\ttrained_algorithmic_media:"Rice 1 kg"\n', ["1 kilogram of rice"]),
        (
            "ID,Type,UGS,Nom,Parent,Nom de l’attribut 1,Valeur(s) de l’attribut 1\n"
            '1,variable,o,Olive Oil,,Contenance,"1 l, 2 l"\n2,variation,,Olive Oil,o,Contenance,2 l\n',
            ["olive oil", "2 liters of olive oil"],
        ),
        (
            "handleId,fieldType,name,productOptionName1,productOptionDescription1\n"
            "a,Product,Mug,Color,#f00:Red;#000:Black\na,Variant,,,#f00:Red\nb,Product,Lamp,Color,Red;Black\n",
            ["a red mug", "a lamp"],
        ),
        (
            'Token,Item Name,Variation Name,Brand\nA,Chocolate Bar,Milk Chocolate,Tolly\nB,Tea,"Decaf, 1 kg",Nimbo\n',
            ["a tolly milk chocolate bar", "1 kilogram of nimbo decaf tea"],
        ),
    ],
    ids=["amounts", "colors", "structured title", "French WooCommerce", "Wix", "Square"],
)
def test_other_files_of_those_kinds(tmp_path, text, titles):
    assert spoken(saved(tmp_path, "a.csv", text)) == titles


@pytest.mark.parametrize("flavor", ["Caviar", "Premium Vanilla", "Salted Caramel Pretzel Crunch Swirl"])
def test_an_option_outlasts_the_shortening_of_a_long_title(tmp_path, flavor):
    title = (
        "Slow Churned Small Batch Farmhouse Style Double Thick Extra Smooth Rich Velvety Old Fashioned Hand Packed "
        "Country Dairy Ice Cream - Family Recipe - Keep Frozen"
    )
    text = f"Handle,Title,Vendor,Option1 Name,Option1 Value,Option2 Name,Option2 Value\na,{title},Nimbo,Flavor,{flavor}"
    [output] = outputs(saved(tmp_path, "a.csv", f"{text},Size,16 oz\n"))
    assert output["status"] == "ok"
    assert flavor.lower() in output["voice_title"]


@pytest.mark.parametrize(
    ("name", "at", "as_written"),
    [
        ("shopify-current.csv", 2, ("Green Tea", "Norvik", "", "12-oz")),
        ("merchant-fields.tsv", 2, ("Cotton Tee", "Norvik", "", "L")),
        ("error-cells.csv", 1, ("Tolly Oat Bars", "#N/A", "", "#N/A")),
        ("woocommerce-brands.csv", 0, ("Pizza Sauce 14 oz", "Acme Foods > Harrow Lane", "", "")),
    ],
)
def test_a_pin_on_the_cells_as_written_is_found(name, at, as_written):
    pins = {source_digest([dict(zip(PRODUCT_COLUMNS, as_written, strict=True))], PRODUCT_COLUMNS): "pinned"}
    voice = TASKS["voice"]
    rows = [row for row, _ in screened(read_rows(SAVED / name), voice.table, voice.inputs)]
    assert [place for place, row in enumerate(rows) if find_pin(pins, voice.item_kind.source(row), row)] == [at]


def test_rounded_ids_never_merge_products(tmp_path):
    book = Workbook()
    for cells in (["product_id", "title"], [8.50012345678901e17, "Drill"], [8.50012345678901e17, "Kettle"]):
        book.active.append(cells)
    book.save(tmp_path / "a.xlsx")
    for path, count in ((SAVED / "rounded-ids.csv", 4), (tmp_path / "a.xlsx", 2)):
        found = outputs(path, "product", "most-frequent")
        assert ["a spreadsheet has rounded" in output["reason"] for output in found] == [True] * count

    catalog = saved(tmp_path, "a.csv", 'id,title\n"8,50012E+11",Drill\n12E3,Kettle\n8.50012345678E+11,Lamp\n')
    assert [output["status"] for output in outputs(catalog)] == ["rejected", "ok", "ok"]
    with pytest.raises(InputError, match="rounded"):
        read_rows(saved(tmp_path, "a.csv", "product_id,title\n850012000000,Drill\n850012000000,Kettle\n"), LISTINGS)
    assert read_rows(saved(tmp_path, "a.csv", "product_id,title\n850012000000,Drill\n850012000001,Kettle\n"), LISTINGS)


def test_an_error_in_place_of_an_id_merges_nothing(tmp_path):
    path = saved(tmp_path, "a.csv", "product_id,title\n#N/A,Drill\n#N/A,Kettle\nnan,Lamp\n")
    assert [output["product_title"] for output in outputs(path, "product", "consensus")] == ["Drill", "Kettle", "Lamp"]


def test_a_joined_export_with_new_columns_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 3 is another header.*\(size\)"):
        read_rows(saved(tmp_path, "a.csv", "id,title\n1,Tea\nid,title,size\n2,Rice,1 kg\n"))


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_zip_gives_its_one_table(tmp_path):
    extras = {"__MACOSX/a/._b.csv": "\0", "a/.DS_Store": "", "README.txt": "Hello", "a/photo.jpg": ""}
    for name in ("wix.csv", "line-break.xlsx"):
        path = zipped(tmp_path / "a.zip", extras | {f"a/{name}": (SAVED / name).read_bytes()})
        assert spoken(path) == TITLES[name]
    with pytest.raises(InputError, match="no table"):
        read_rows(zipped(path, extras))
    with pytest.raises(InputError, match=r"2 tables \('a.csv', 'b.json'\)"):
        read_rows(zipped(path, {"a.csv": "title\nTea", "b.json": "[]"}))
    path.write_bytes(zipped(path, {"a.csv": "title\nTea"}).read_bytes()[:-10])
    with pytest.raises(InputError, match="cut off"):
        read_rows(path)


def test_an_output_that_is_a_link_stays_one(tmp_path):
    (tmp_path / "served").mkdir()
    (link := tmp_path / "out.jsonl").symlink_to("served/titles.jsonl")
    for title in ("Tea", "Rice"):  # the first time, it points to nothing
        write_rows(link, [{"title": title}], ["title"])
        assert link.is_symlink()
        assert json.loads((tmp_path / "served/titles.jsonl").read_text()) == {"title": title}

    os.mkfifo(tmp_path / "pipe")
    (link := tmp_path / "piped.csv").symlink_to("pipe")
    with pytest.raises(InputError, match="a device or a pipe"):
        write_rows(link, [], ["title"])
