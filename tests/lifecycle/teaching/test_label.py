"""`label`, from a file to one that can be trained on, with no Prefect."""

from collections import Counter
from pathlib import Path

import pytest

from shelftalk.common.errors import InputError, OutageError
from shelftalk.data.rows import CATALOG, LISTINGS, screened
from shelftalk.lifecycle.refresh.teaching import share_of_budget
from shelftalk.lifecycle.review.database import Reviews
from shelftalk.lifecycle.review.pinning import check_pin
from shelftalk.lifecycle.teaching.pipeline import label
from shelftalk.lifecycle.teaching.settings import TeacherSettings
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.voice.task import VOICE
from shelftalk_flows.cli import main
from tests.helpers import read_csv, read_rows
from tests.mock_teacher import completion, error, title_in
from tests.training.shop import LibraryShop

MARK = "model-labelled: mock-1"
THINGS = ("Mug", "Lamp", "Kettle", "Drill", "Chair", "Pillow", "Helmet", "Wallet")


def product(thing, **cells):
    row = {"id": thing, "title": f"Nimbo {thing}, Blue", "category": "home", "description": f"A private {thing}."}
    return row | {"voice_title": "", "label_source": ""} | cells


def say(prompt):
    return f"a nimbo blue {title_in(prompt).split()[1].strip(',').lower()}"


class LabellingShop(LibraryShop):
    def __init__(self, folder, teacher):
        super().__init__(folder, [product(thing) for thing in THINGS], "unused", *teacher.settings)
        teacher.answer = say

    def label(self, count, *settings, task=VOICE, output="labels.csv"):
        with self.running(f"label {task.name}", settings) as runner:
            return label(runner, runner.context.settings, task, self.catalog, output, count)


@pytest.fixture
def shop(tmp_path, teacher):
    return LabellingShop(tmp_path, teacher)


def test_what_is_asked_and_what_is_written(shop, teacher, lexicon):
    rows = [
        product("Mug"),
        product("Mug", id="same input"),
        product("Lamp"),
        product("Kettle", voice_title="Our Kettle", label_source="ann"),
        product("Kettle", id="like a labelled one"),
        product("Drill"),
        product("Chair"),
        product("", id="unusable", title=""),
        product("", id="German", title="Edelstahl Trinkflasche für Kinder auslaufsicher mit Strohhalm"),
    ]
    shop.export(rows)
    [(drill, _)] = screened([rows[5]], VOICE.table, VOICE.inputs)
    with Reviews(Workspace.at(shop.workspace)).transaction() as session:
        check_pin(VOICE, [drill], "a nimbo drill", lexicon, by="ann").store(session)
    wrong = {"Nimbo Lamp, Blue": "a pack of 6 nimbo lamps", "Nimbo Chair, Blue": error(400, "filtered")}
    teacher.answer = lambda prompt: wrong.get(title_in(prompt)) or say(prompt)

    labelled = shop.label(100)
    assert sorted(teacher.prompts) == [f"title: Nimbo {thing}, Blue" for thing in ("Chair", "Lamp", "Mug")]
    assert "private" not in str(teacher.received)
    assert len({str(each.body["messages"][:-1]) for each in teacher.received}) == 1
    drafted = {"voice_title": "a nimbo blue mug", "label_source": MARK}
    written = [{column: row[column] for column in rows[0]} for row in read_csv(Path("labels.csv"))]
    assert written == [rows[0] | drafted, rows[1] | drafted, rows[3]]
    lamp, chair = read_csv(Path("labels.set-aside.csv"))
    assert lamp["draft"] == "a pack of 6 nimbo lamps" and "6" in lamp["reason"] and "filtered" in chair["reason"]
    assert "Tokens: 200 in, 14 out" in labelled.report and "2 accepted, 2 set aside" in labelled.report
    assert "left out: 1 empty title" in labelled.report
    [run] = shop.runs()
    expected = {"replies": 2, "reused": 0, "failed": 1, "accepted": 2, "set_aside": 2}
    assert run.data.metrics == expected | {"prompt_tokens": 200, "completion_tokens": 14}


def test_nothing_is_paid_for_twice(shop, teacher, lexicon):
    teacher.answer = lambda prompt: say(prompt) if len(teacher.received) <= 2 else error(402)
    with pytest.raises(OutageError):
        shop.label(4, "teacher.concurrency=1")
    assert not Path("labels.csv").exists() and shop.runs()[-1].data.metrics["prompt_tokens"] == 200
    del teacher.received[2:]

    teacher.answer = say
    assert shop.label(4).accepted == 4
    first = read_csv(Path("labels.csv"))[0]
    with Reviews(Workspace.at(shop.workspace)).transaction() as session:
        check_pin(VOICE, [first], first["voice_title"], lexicon, by="ann").store(session)
    assert shop.label(4, "seed=1").prompt_tokens == 0
    assert shop.label(6, "seed=2").accepted == 5  # another seed picks otherwise, as another champion would
    assert sorted(Counter(teacher.prompts).values()) == [1] * 6
    assert shop.label(1, "teacher.model=mock-2").accepted == 1 and len(teacher.received) == 7


def test_a_reply_that_was_cut_off_is_asked_for_again_only_under_a_higher_limit(shop, teacher):
    shop.export([product("Mug")])
    teacher.answer = lambda prompt: completion("a nimbo blue mug", "length")
    assert shop.label(1).set_aside == 1
    teacher.answer = say
    assert shop.label(1).set_aside == 1
    assert shop.label(1, "teacher.longest_reply=9000").accepted == 1 and len(teacher.received) == 2


def test_the_output_is_read_with_the_inputs_settings_and_without_them(shop, teacher):
    Path(shop.catalog).write_bytes("Nr,Artikel\n7,Nimbo Café Mug\n".encode("cp1252"))
    teacher.answer = lambda prompt: "a nimbo café mug"
    shop.label(1, "columns={id: Nr, title: Artikel}", "encoding=cp1252")
    for settings in ({}, {"columns": {"id": "Nr", "title": "Artikel"}, "encoding": "cp1252"}):
        [row] = read_rows(Path("labels.csv"), **settings)
        assert (row["id"], row["title"], row["voice_title"]) == ("7", "Nimbo Café Mug", "a nimbo café mug")


def offers(*rows):
    return [dict(zip(("product_id", "title", "product_title", "good"), row, strict=True)) for row in rows]


OFFERS = offers(
    ("k", "Nimbo K7 Kettle", "", "1"),
    ("d", "Ferrum FD-200X Drill", "Ferrum FD-200X", "1"),
    ("k", "Nimbo K7 Kettle", "", "1"),
    ("d", "ferrum fd200x drill", "", "1"),
    ("k", "nimbo k7 kettle FREE SHIPPING", "", ""),
)


def usable_listings(file):
    rows = list(screened(read_rows(Path(file), LISTINGS), LISTINGS))
    assert not any(reason for _, reason in rows)
    return [row for row, _ in rows]


def test_a_product_comes_with_all_its_listings(shop, teacher):
    shop.export(OFFERS)
    teacher.answer = lambda prompt: "Nimbo K7 Kettle"
    shop.label(5, task=PRODUCT, output="labels.jsonl")
    assert teacher.prompts == ["listing: Nimbo K7 Kettle\nlisting: nimbo k7 kettle FREE SHIPPING"]
    kettle = ("Nimbo K7 Kettle", MARK, "")
    written = [(row["product_title"], row["label_source"], row["good"]) for row in usable_listings("labels.jsonl")]
    assert written == [kettle, ("Ferrum FD-200X", "", ""), kettle, ("", "", ""), kettle]


def test_a_verdict_comes_with_the_other_listings_of_its_product(shop, teacher):
    shop.export([row | {"good": ""} if row["product_id"] == "k" else row for row in OFFERS])
    teacher.answer = lambda prompt: "bad: seller" if prompt.endswith("SHIPPING") else "perhaps"
    shop.label(5, task=QUALITY, output="labels.parquet")
    written = [(row["good"], row["issues"], row["label_source"]) for row in usable_listings("labels.parquet")]
    assert written == [("", "", ""), ("1", "", ""), ("", "", ""), ("1", "", ""), ("0", "seller", MARK)]
    assert len(teacher.received) == 2


def test_a_file_with_no_usable_row_replaces_no_labels(shop):
    shop.export([product("", title="")])
    with pytest.raises(InputError, match="no usable row; 1 empty title"):
        shop.label(1)
    assert not Path("labels.csv").exists()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--set", "teacher.url=null"], "no teacher is set, so nothing was sent"),
        (["--set", "teacher.model=null"], "teacher.model=NAME"),
        (["--set", "teacher.url=127.0.0.1:8080"], "write the API's address like"),
        (["--count", "-1"], "--count takes"),
        (["-o", "catalog.csv"], "is the input too"),
        (["-o", "labels.xlsx"], "must end in"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_sent(teacher, monkeypatch, capsys, flags, words):
    monkeypatch.setenv("OPENAI_BASE_URL", teacher.url)
    Path("catalog.csv").write_text("title\nNimbo Mug\n")
    settings = [f"--set={each}" for each in teacher.settings]
    assert main(["label", "voice", "catalog.csv", "-o", "labels.csv", *settings, *flags]) == 2
    assert words in capsys.readouterr().err and not teacher.received


def test_the_exports_of_a_refresh_share_one_budget():
    settings = TeacherSettings(refresh_count=5)
    both = [CATALOG, LISTINGS]
    assert [share_of_budget(settings, table, both) for table in both] == [3, 2]
    assert share_of_budget(settings, LISTINGS, [LISTINGS]) == 5
    assert share_of_budget(TeacherSettings(url="http://127.0.0.1/v1", model="m"), CATALOG, [CATALOG]) == 0
