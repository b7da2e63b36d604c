import random
import re
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import pytest

import shelftalk
from shelftalk.core.model import Model
from shelftalk.core.results import Candidate
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import atoms
from shelftalk.nn.export.runtime import ExportedStyledPointer
from shelftalk.tasks.product.metrics import score, sentence_bleu
from shelftalk.tasks.product.systems.fusion.identity import doubts, without_strays
from shelftalk.tasks.product.systems.fusion.phrasing import Phrasing
from shelftalk.tasks.product.systems.fusion.styles import Style, put_together, take_apart
from shelftalk.tasks.product.systems.selection import Select
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.table import TASKS
from shelftalk.training.evaluation.report import evaluate_model
from tests.helpers import TINY_DECODER, groups, job, listings, messy_title, other_listings

FUSION = {
    "training": {"epochs": 40, "examples_per_batch": 16},
    "decoder": TINY_DECODER | {"width": 64},
    "encoder_rate": 2e-3,
    "decoder_rate": 5e-3,
    "max_pieces": 100,
}
INT8_ERROR = 0.05  # in a title's probability


class Models(NamedTuple):
    trained: Model
    loaded: Model
    folder: Path


def test_an_invented_number_gives_way_and_is_counted(lexicon):
    [item] = PRODUCT.examples(listings("acme k7 kettle", "acme k7 kettle new", product_title="Acme K7"))
    wrong, right = Candidate("Acme K8", 0.9), Candidate("Acme K7", 0.1)
    second = PRODUCT.serve(item, [wrong, right], lexicon)
    fallback = PRODUCT.serve(item, [wrong], lexicon)
    assert (second.text, second.status) == ("Acme K7", "ok")
    assert (fallback.text, fallback.status) == ("Acme K7 Kettle", "fallback")
    found = score([item] * 3, ["Acme K8", "ACME K7", "Acme K7 Red"], lexicon)
    assert (found["invented_number"], found["unlisted_word"]) == ([True, False, False], [True, False, True])
    assert (found["sbleu"][1], found["sbleu_cased"][1]) == pytest.approx((100, 50))


@pytest.mark.parametrize(
    ("listed", "curated", "written"),
    [
        ("sony kd55xf8096 tv", "Sony KD-55XF8096", None),
        ("samsung qe65q7fam f", "Samsung QE65Q7F", None),
        ("whirlpool adp502ixuk", "Whirlpool ADP 502 IX UK White", None),
        ("canon power shot s8", "Canon Powershot (S8+)", None),
        ("apple iphone 7", "Apple iPhone 7", None),
        ("intel e5 2.1ghz", "Intel E5 2.10GHZ", "Intel E5 2.1GHZ"),
        ("amica uc1503", "Amica UC150.3 Pink", "Amica UC1503"),
    ],
)
def test_a_curated_title_is_made_from_a_listings_atoms(listed, curated, written):
    styled = take_apart(curated, atoms(listed), {"white"})
    assert {each.atom for each in styled} <= {*atoms(listed), "white", ""}
    assert put_together(styled, {"iphone": "iPhone"}) == (written or curated)


def test_any_title_is_made_only_of_known_atoms():
    rng = random.Random(0)
    for _ in range(400):
        source = atoms(messy_title(rng))
        assert {each.atom for each in take_apart(messy_title(rng), source, set())} <= {*source, ""}


def test_no_number_or_brand_joins_the_closed_list():
    pairs = [("Acme Kettle 2000 White", ["kettle"])] * 5 + [("Acme Kettle Pink", ["kettle"])]
    assert Style.learn(pairs, fewest_uses=5).closed == ["white"]


@pytest.mark.parametrize(
    ("listed", "written", "mended"),
    [
        ("zenit z9 2ghz", "Zenit Z9 2GHz Socket MHz Bus Tray", "Zenit Z9 2GHz Tray"),
        ("zenit z9 2ghz 775", "Zenit Z9 2GHz Socket 775 MHz Bus Tray", "Zenit Z9 2GHz Socket 775 Tray"),
        ("zenit z9 2 ghz", "Zenit Z9 2.GHz Tray", "Zenit Z9 2GHz Tray"),
        ("zenit 6176 3ghz", "Zenit 6176 GHz Tray", "Zenit 6176 Tray"),
        ("zenit z9 2ghz", "Zenit Z9 2 GHz Tray", "Zenit Z9 2 GHz Tray"),
    ],
)
def test_a_unit_and_its_phrase_go_with_their_number(listed, written, mended):
    curated = ["Zenit Z1 3GHz Socket 478 800MHz Bus Tray", "Zenit Z2 1GHz Tray", "Zenit Z3 4GHz Socket 9 Tray"]
    phrasing = Phrasing.learn([*curated * 5, "Zenit Z4 Socket 9 Bus Tray"], ["bus", "ghz", "mhz", "socket", "tray"])
    styled = phrasing.mend(take_apart(written, atoms(written), None), Listings(listings(listed)))
    assert put_together(styled, {"ghz": "GHz", "mhz": "MHz"}) == mended


@pytest.mark.parametrize(
    ("own", "strays"),
    [
        (["zenit kd55xf white fridge", "Zenit KD-55 XF", "fridge kd55xfbu"], ["orbit rt29 white fridge"]),
        (["zenit kd55xf fridge", "zenit kd55xf", "zenit kd 55xf", "zenit kd55xf new"], ["zenit rt29 fridge"]),
        (["zenit kettle", "steel kettle by zenit"], ["orbit kettle"]),
        (["zenit kd55xf", "orbit rt29"], []),
        (["kettle", "a jug", "!!"], []),
    ],
)
def test_a_listing_without_the_agreed_brand_and_model_number_is_a_stray(own, strays):
    assert sorted(without_strays(Listings(listings(*own, *strays))).titles) == sorted(own)


def test_a_cut_or_missing_model_number_is_doubted():
    listed = Listings(listings("zenit 55uj750v 4k tv", "zenit 55 uj 750 v"))
    titles = ["Zenit 55UJ-750V", "Zenit 55UJ750V 4K", "Zenit 5UJ750V", "Zenit 55UJ75 4", "Zenit TV"]
    assert doubts(titles, listed) == [0, 0, 1, 2, 2]
    assert doubts(["Zenit Kettle"], Listings(listings("zenit kettle 2l", "zenit kettle"))) == [0]


def test_the_baselines_and_one_row_for_each_product(tmp_path):
    rows = [
        *listings(
            "Acme K7 new",
            "Acme K7 Kettle",
            "",
            product="b",
            attributes={"brand": "Acme", "model": "K-7", "type": "Kettle"},
        ),
        *listings("Nimbo Pot", product="a"),
        *listings("Acme K7 Kettle", product="b"),
        *listings("<br>", product="c"),
        {"title": "Lost"},
    ]
    frequent, slots = (
        shelftalk.load("product", name, workspace=tmp_path).predict(rows) for name in ("most-frequent", "slot-values")
    )
    assert [(row["product_id"], row["product_title"], row["status"]) for row in frequent] == [
        ("b", "Acme K7 Kettle", "ok"),
        ("a", "Nimbo Pot", "ok"),
        ("c", "", "rejected"),
        ("", "", "rejected"),
    ]
    assert frequent[3]["reason"] == "item 7 has no product_id"
    assert [(row["product_title"], row["status"]) for row in slots[:2]] == [
        ("Acme K-7 Kettle", "ok"),
        ("Nimbo Pot", "fallback"),
    ]


@pytest.fixture(scope="module")
def judge(offers, lexicon, tmp_path_factory):
    kind, folder = QUALITY.system("rf-bow-features"), tmp_path_factory.mktemp("judge")
    settings = kind.settings_type(trees=20)
    Model(QUALITY, "rf-bow-features", kind.fit(job(QUALITY.examples(offers), ""), settings), settings, lexicon).save(
        folder
    )
    return folder


def test_select_picks_among_listings_without_their_talk(judge, lexicon):
    rows = listings("Acme K7 Kettle | eBay", "Acme K7 Steel Kettle free shipping", "Brand new!")
    [found] = Select(judge, lexicon).predict([{"listings": Listings(rows)}])
    assert sorted(each.text for each in found) == ["Acme K7 Kettle", "Acme K7 Steel Kettle"]


@pytest.fixture(scope="module", params=["stack", "select", "stack-rescored", "ebert-fusion"])
def models(request, offers, judge, tiny_bert, lexicon, tmp_path_factory):
    """One system: as it was trained, and as it is loaded from its folder."""
    name = request.param
    kind = PRODUCT.system(name)
    folder = tmp_path_factory.mktemp(name)
    settings = kind.settings_type.parse(FUSION if name == "ebert-fusion" else {})
    work = job(PRODUCT.examples(offers)[:110], tiny_bert)
    work = replace(work, judge=shutil.copytree(judge, folder / "judge"))
    trained = Model(PRODUCT, name, kind.fit(work, settings), settings, lexicon)
    trained.save(folder / "model")
    shutil.rmtree(folder / "judge")  # the model has its own
    return Models(trained, Model.load(folder / "model", TASKS), folder / "model")


@pytest.fixture(scope="module")
def unseen(offers):
    """Products that no system and no judge here has learned from."""
    return PRODUCT.examples(other_listings(groups(offers), 100))


def test_a_system_beats_the_average_listing(models, unseen):
    found = evaluate_model(models.loaded, unseen).metrics
    listed = [[sentence_bleu(title, item["product_title"]) for title in item["listings"].titles] for item in unseen]
    assert found["sbleu"] > fmean(map(fmean, listed)) + 5
    assert found["unlisted_word"] == 0
    if models.loaded.system_name == "ebert-fusion":
        assert found["sbleu_cased"] > 0.9 * found["sbleu"]


def test_a_system_is_the_same_after_saving_and_in_any_order(models, offers, monkeypatch):
    def titles(model, rows):
        return {row["product_id"]: row["product_title"] for row in model.predict(rows)}

    monkeypatch.setenv("SHELFTALK_PLAIN", "1")
    plain = Model.load(models.folder, TASKS, probe=False)
    assert titles(plain, offers[-200:][::-1]) == titles(models.trained, offers[-200:])


def test_a_stored_version_writes_other_words_only_in_a_near_tie(models, unseen):
    def letters(candidate):
        return re.sub(r"\W", "", candidate.text.lower())

    exact = models.trained.system.predict(unseen)
    stored = models.loaded.system.predict(unseen)
    if models.loaded.system_name != "ebert-fusion":
        assert stored == exact
        return
    # Only this one is stored in int8.
    assert isinstance(models.loaded.system.network, ExportedStyledPointer)
    assert stored == [models.loaded.system.predict([item])[0] for item in unseen]
    differing = 0
    for candidates, (written, *_) in zip(exact, stored, strict=True):
        best = candidates[0]
        tied = [each for each in candidates if each.confidence > best.confidence - INT8_ERROR]
        assert letters(written) in map(letters, tied)
        assert written.confidence == pytest.approx(best.confidence, abs=INT8_ERROR)
        differing += written.text != best.text
    assert differing <= 0.03 * len(unseen)  # capitals and signs have their close calls too


def test_a_system_copes_with_any_product(models):
    model = models.loaded
    rng = random.Random(0)
    messy = [row for n in range(60) for row in listings(messy_title(rng), product=str(n // 2))]
    many = listings(*(f"Acme KD-200 Kettle {n % 1000} left" for n in range(5000)), product="many")
    outputs = model.predict([*messy, *listings("x" * 1000, product="long"), *listings("Acme", product="one"), *many])
    assert len(outputs) == 33
    assert all(bool(row["product_title"]) == (row["status"] != "rejected") for row in outputs)
