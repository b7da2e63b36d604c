import json
import random

import pytest
from fastapi.testclient import TestClient

import shelftalk
from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.serving.api.app import make_app
from shelftalk.serving.api.models import Models
from shelftalk.serving.api.settings import Serving
from shelftalk.storage.workspace import Workspace
from shelftalk.tasks.quality.checks.rules import RULES
from shelftalk.tasks.quality.task import QUALITY
from shelftalk.tasks.table import TASKS
from shelftalk.text.lexicon import load_lexicon
from shelftalk.training.trainable import find_trainable
from shelftalk_flows.cli import main
from shelftalk_flows.config import load_config
from tests.helpers import listings, messy_title, read_csv


def audit(policy=None):
    return Model.untrained(QUALITY, "policy", load_lexicon(policy=policy))


def issues(model, rows):
    return [output["issues"] for output in model.predict(rows)]


def check(tmp_path, text, *flags):
    (tmp_path / "in.csv").write_text(text, encoding="utf-8")
    assert main(["check", "in.csv", "-o", "out.csv", "--model", "policy", *flags]) == 0
    return [(row["id"], row["title"], row["issues"]) for row in read_csv(tmp_path / "out.csv")]


@pytest.fixture(scope="module")
def audits():
    return audit("google"), audit("amazon")


BY_BOTH = {
    "": [
        "Nimbo K7 Kettle, 1.7 L",
        "IKEA KALLAX Shelf",
        "SAMSUNG QLED 4K UHD TV with HDMI, USB-C and WiFi",
        "Nikon COOLPIX B500 DSLR with CORE-500 SSD",
        "Scunthorpe United Scarf",
        "Shitake Mushrooms, Cocktail Size",
        "Flat Bastard File and Brass Drain Cock",
        "Flame Retardant Pussy Willow Branches",
        "Sugar Free Gum, New York Style",
        "Yard Sale Signs",
        "Zero Clearance Fireplace",
        "Chips Ahoy! Cookies",
        "Shed 8 ft x 6 ft x 7 ft for Tools for Bikes for Toys",
        "Towel Style #4301, <10 lb, 20*30 cm",
        "C# and C++ Primer",
        "Frostgard® Freezer A+++, -18 °C",
        "Dog Bed for a Dog",
        "Men&#39;s Socks",
        "緑茶 500 ml",
    ],
    "capitals": ["STAINLESS STEEL KETTLE", "Nimbo Kettle in BLACK", "NEW Nimbo Kettle", "NIMBO K7 KETTLE"],
    "promotional": [
        "Nimbo Kettle, free shipping",
        "Nimbo Kettle 20% off",
        "Sale: Nimbo Kettle",
        "Best Seller Nimbo Kettle",
        "Nimbo Kettle, 100% quality guaranteed",
        "Nimbo Kettle at bargainbarn.com",
    ],
    "signs": ["Nimbo Kettle!", "★ Nimbo Kettle", "Kettle 🔥", "Coverup << Kids >>", "**Kettle**", "<b>Kettle</b>"],
    "repeated_words": ["Dog Bed, dog Mat, Dog's Best for dog/cat"],
    "offensive": ["Fuck-Off Mug", "holy shit mug"],
    "capitals promotional signs": ["KETTLE ON SALE!!!"],
}


@pytest.mark.parametrize(("expected", "title"), [(name, title) for name, some in BY_BOTH.items() for title in some])
def test_both_marketplaces_find(audits, expected, title):
    for model in audits:
        [output] = model.predict([{"title": title}])
        assert (output["issues"], output["good"]) == (expected, int(not expected))


@pytest.mark.parametrize(
    ("title", "google", "amazon"),
    [
        ("k" * 150, "", ""),
        ("k" * 151, "too_long", ""),
        ("k" * 200, "too_long", ""),
        ("k" * 201, "too_long", "too_long"),
        ("Nimbo_Kettle", "", "signs"),
        ("Kettle ~ White", "", "signs"),
        ("$25 Gift Card", "", "signs"),
        ("Kettle $25", "promotional", "promotional signs"),
    ],
)
def test_the_marketplaces_differ(audits, title, google, amazon):
    assert [issues(model, [{"title": title}]) for model in audits] == [[google], [amazon]]


def test_any_title_gets_only_the_rules_names(audits):
    rng = random.Random(0)
    for found in issues(audits[1], [{"title": messy_title(rng)} for _ in range(300)]):
        assert found.startswith("rejected") or set(found.split()) <= RULES.keys()


def test_only_different_products_share_a_title():
    model = shelftalk.load("quality", "policy")
    rows = [
        *listings("Red Mug", "Red Mug", "Blue Mug", product="1"),
        *listings("blue  mug", product="2"),
        *listings("Red Mug", "Red Mug", product=""),
    ]
    assert issues(model, rows) == ["", "", "shared_title", "shared_title", "", ""]
    assert issues(model, [{"title": title} for title in ("Mug", "Cup", "Mug")]) == ["shared_title", "", "shared_title"]
    first, twin = issues(model, [{"id": "1", "title": "Mug"}] * 2)
    assert not first and twin.startswith("rejected: duplicate id")


def test_a_feed_is_judged_by_the_titles_that_it_has(tmp_path):
    feed = "id,item_group_id,title,color,brand\n1,g,Tee,Red,\n2,g,Tee,Blue,\n3,,Tee by WOW! BIG,,WOW! BIG\n"
    expected = [("1", "Tee", "shared_title"), ("2", "Tee", "shared_title"), ("3", "Tee by WOW! BIG", "")]
    assert check(tmp_path, feed) == expected
    assert not (tmp_path / ".shelftalk").exists()


def test_a_shops_variants_are_judged_with_their_options(tmp_path):
    export = (
        "Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Image Src\n"
        "tee,Tee,Color,Red,Size,S,\ntee,,,Red,,M,\ntee,,,,,,back.png\ncopy,Tee,Color,Red,Size,M,\n"
    )
    assert check(tmp_path, export, "--set", "options_in_title=[]") == [
        ("tee:Red:S", "Tee -- Red -- S", ""),
        ("tee:Red:M", "Tee -- Red -- M", "shared_title"),
        ("copy:Red:M", "Tee -- Red -- M", "shared_title"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("product_id,product_title\na,Mug\nb,Mug\n", "shared_title"),
        ("sku,name\na,Mug\nb,Mug\n", "shared_title"),
        ("id,product_id,title\na,1,Mug\nb,1,Mug\n", ""),
        ("listing_id,cluster_id,listing_title,product_title\na,1,Mug,Cup\nb,1,Mug,Cup\n", ""),
    ],
)
def test_catalogs_and_listings_are_told_apart(tmp_path, text, expected):
    assert check(tmp_path, text) == [("a", "Mug", expected), ("b", "Mug", expected)]


def test_a_users_own_policy(tmp_path):
    titles = "id,title\n1,Nimbo Kettle!\n2,Darn Mug\n3,Mug?\n"
    (tmp_path / "alone.yaml").write_text("max_characters: 8\n")
    assert [found for *_, found in check(tmp_path, titles, "--set", "policy=alone.yaml")] == ["too_long", "", ""]
    (tmp_path / "more.yaml").write_text("extends: amazon\noffensive: [darn]\nallowed: [kettle!]\nmax_characters: null")
    assert [found for *_, found in check(tmp_path, titles, "--set", "policy=more.yaml")] == ["", "offensive", "signs"]
    assert main(["check", "in.csv", "-o", "out.csv", "--model", "policy", "--precision", "0.9"]) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_character: 8", "max_characters"),
        ("max_characters: -1", "than 0"),
        ("extends: x", "extend"),
        ("", "no rules"),
    ],
)
def test_a_wrong_policy_is_refused(tmp_path, text, message):
    (tmp_path / "own.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        audit("own.yaml")
    with pytest.raises(InputError, match="the nearest is 'google'"):
        audit("gogle")


def test_a_version_keeps_its_policy(tmp_path):
    (tmp_path / "own.yaml").write_text("max_characters: 8\n")
    audit("own.yaml").save(tmp_path / "model")
    (tmp_path / "own.yaml").unlink()
    assert issues(Model.load(tmp_path / "model", TASKS), [{"title": "Nimbo Kettle!"}]) == ["too_long"]
    audit().save(tmp_path / "default")
    assert json.loads((tmp_path / "default" / "policy.json").read_text(encoding="utf-8"))["max_characters"] == 150


def test_the_audit_never_stands_in_for_a_judge(tmp_path):
    chosen = load_config("cpu").chosen_systems(QUALITY)
    assert "policy" not in chosen
    with pytest.raises(InputError, match="needs rows with a good"):
        find_trainable(QUALITY, {"train": [], "val": [], "test": []}, chosen, None)
    for reference, served in (("champion", False), ("policy", True)):
        models = Models(Workspace.at(tmp_path), reference, {})
        models.load()
        assert isinstance(models.current["quality"], Model) == served


def test_the_api_audits_a_batch_by_the_chosen_policy(tmp_path):
    models = Models(Workspace.at(tmp_path), "policy", {"quality": load_lexicon(policy="amazon")})
    models.load()
    api = TestClient(make_app(models, Serving(), None), "http://127.0.0.1")
    reply = api.post("/v1/quality/batch", json={"items": [{"title": "Mug"}, {"title": "Cup?"}, {"title": "Mug"}]})
    assert [item["issues"] for item in reply.json()["items"]] == ["shared_title", "signs", "shared_title"]
