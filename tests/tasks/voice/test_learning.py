"""Every neural system writes titles for products that it has never seen. The products are synthetic."""

import random
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product
from statistics import fmean

import pytest

from shelftalk.tasks.voice.task import VOICE
from tests.helpers import TINY_DECODER, first_choices, groups, job

# Each is one piece for the tiny encoder.
BRANDS = ["Larkin", "Dunmore", "Heron", "Finch", "Harlow", "Pemberly"]
FLAVORS = ["Lemon", "Honey", "Garlic", "Ginger", "Mango", "Cherry", "Mint"]
FOODS = ["Tea", "Sauce", "Yogurt", "Soup", "Syrup", "Juice", "Dip", "Broth"]
UNITS = {"oz": "ounce", "lb": "pound", "g": "gram"}
LAYOUTS = [
    "{brand} {food}, {flavor}, {number} {unit}",
    "{brand} {flavor} {food}, New, {number} {unit}",
    "{flavor} {food} - {number} {unit} - {brand}",
]

EXACT = {"decoder": TINY_DECODER, "label_smoothing": 0}
RECURRENT = {"size": {"embedding": 32, "width": 32, "dropout": 0}}
SUMMARIZER = EXACT | {"encoder_dropout": 0, "encoder_warmup": 20, "decoder_warmup": 20}
# For each system: its steps, its learning rates, and its other settings.
RECIPES = {
    "seq2seq": (200, {"rate": 0.03}, RECURRENT),
    "ptrnet": (150, {"rate": 0.03}, RECURRENT),
    "ptrnet-coverage": (150, {"rate": 0.03}, {}),
    "transformer": (300, {"base": 0.04}, EXACT | {"encoder": TINY_DECODER, "warmup": 20}),
    "bert": (300, {"encoder_base": 0.03, "decoder_base": 0.05}, SUMMARIZER),
    "ebert": (300, {"encoder_base": 0.03, "decoder_base": 0.05}, SUMMARIZER),
    "ebert-pointer": (
        100,
        {"encoder_rate": 3e-3, "decoder_rate": 5e-3},
        EXACT | {"encoder_dropout": 0, "student": None},
    ),
}
SEED = 0


@pytest.fixture(scope="module")
def products():
    """Each with a brand, flavor and food of its own. A title must be reordered, spelled out, and cut or added to."""
    rng = random.Random(SEED)
    rows = []
    for brand, flavor, food in product(BRANDS, FLAVORS, FOODS):
        number = rng.choice("2345679")
        unit = rng.choice(list(UNITS))
        container = rng.choice(["jar", "box", "can"])
        title = rng.choice(LAYOUTS).format(brand=brand, flavor=flavor, food=food, number=number, unit=unit)
        label = f"a {number} {UNITS[unit]} {container} of {brand} {flavor} {food}".lower()
        rows.append({"title": title, "brand": brand, "container": container, "size": "", "voice_title": label})
    rng.shuffle(rows)
    assert len(groups(rows)) == len(rows)
    return rows


def fit(name, work, *, learning):
    steps, rates, others = RECIPES[name]
    if not learning:
        steps = 1
        rates = dict.fromkeys(rates, 1e-12)
    training = {"epochs": None, "steps": steps, "examples_per_batch": 16, "clip_gradients": 1.0}
    search = {"beam": 2, "min_length": 1, "max_length": 16}
    kind = VOICE.system(name)
    return kind.fit(work, kind.settings_type.parse({"training": training, "search": search} | rates | others))


def likeness(text, other):
    """The share of their words that the two have in the same order."""
    words, other_words = (each.lower().replace(",", "").split() for each in (text, other))
    return SequenceMatcher(None, words, other_words).ratio()


def nearest_label(row, train):
    """What a system would write that had only memorized."""
    return max(train, key=lambda known: likeness(known["title"], row["title"]))["voice_title"]


@pytest.mark.parametrize("name", [name for name in VOICE.systems if name not in VOICE.untrained])
def test_on_new_products_it_beats_itself_untrained_copying_and_memory(name, products, tiny_bert, tmp_path):
    test, val, train = products[:50], products[50:60], products[60:]
    work = job(train, tiny_bert, SEED, val=val)
    if earlier := VOICE.system(name).starts_from:
        fit(earlier, work, learning=False).save(tmp_path)  # so that all it knows is its own doing
        work = replace(work, start=tmp_path)

    def score(titles):
        return fmean(likeness(title, row["voice_title"]) for title, row in zip(titles, test, strict=True))

    baselines = {
        "untrained": score(first_choices(fit(name, work, learning=False), test)),
        "copying": score(row["title"] for row in test),
        "memory": score(nearest_label(row, train) for row in test),
    }
    trained = score(first_choices(fit(name, work, learning=True), test))
    # Memory scores about 0.7, and a system that has yet to learn one word of the eight about 0.9.
    # The pointer can only copy, so a single label gets it to 0.85.
    margin = 0.25 if name == "ebert-pointer" else 0.15
    assert trained > max(baselines.values()) + margin, baselines
