import random
from collections import Counter

import pytest

from shelftalk.tasks.voice.systems.pointer.variation import Chances, Variation
from shelftalk.text.clean import loose_words, plain

NEVER = dict.fromkeys(Chances.model_fields, 0)


def row(title, label, brand="Acme"):
    return {"title": title, "brand": brand, "voice_title": label}


@pytest.fixture
def titles(lexicon):
    def all_of(given, others=(), **chances):
        variation, rng = Variation(others, Chances(**NEVER | chances), lexicon), random.Random(0)
        varied = [variation.vary(given, rng) for _ in range(100)]
        assert all(each | {"title": ""} == given | {"title": ""} for each in varied)
        return {each["title"].replace(" - ", ", ") for each in varied}

    return all_of


def test_a_swapped_brand_changes_title_label_and_column_alike(lexicon):
    variation = Variation([row("", "", "M&M"), row("", "", "N/A")], Chances(**NEVER | {"swap_brand": 1}), lexicon)
    for seed in range(10):
        varied = variation.vary(row("Ben & Jo's Pie", "a ben and jo's pie", "Ben and Jo's"), random.Random(seed))
        assert varied == row("M&M Pie", "a m and m pie", "M&M")


def test_a_brand_that_only_the_column_gives_is_never_hidden(titles):
    assert titles(row("Pie", "an acme pie"), [row("", "", "Other")], swap_brand=1, hide_brand=1) == {"Pie"}


def test_a_variety_moves_behind_the_product_and_is_not_cut_at_an_and(titles):
    given = row(
        "Acme Salt & Vinegar Kettle Potato Chips, 8 oz", "8 ounces of acme salt and vinegar kettle potato chips"
    )
    assert titles(given, move_variety=1) == {
        "Acme Kettle Potato Chips, Salt & Vinegar, 8 oz",
        "Acme Potato Chips, Salt & Vinegar Kettle, 8 oz",
    }


def test_a_name_that_the_label_shortens_stays_whole(titles):
    assert titles(row("Acme Tasty Mint Tea", "acme mint tea"), move_variety=1) == {"Acme Tasty Mint Tea"}


def test_an_aside_is_a_part_with_no_number_that_another_label_leaves_out(titles):
    other = row("Acme Nuts, Sea Salt, Great for Parties, 3 Easy Steps", "acme sea salt nuts for")
    assert titles(row("Acme Tea, Mint", "acme mint tea"), [other], add_aside=1) == {
        "Acme Tea, Great for Parties, Mint",
        "Acme Tea, Mint, Great for Parties",
    }


def test_moving_and_adding_lose_no_word_of_a_title(sample, lexicon):
    variation, rng = Variation(sample, Chances(swap_brand=0, add_aside=0.5), lexicon), random.Random(0)
    for given in sample:
        varied = variation.vary(given, rng)
        assert Counter(loose_words(varied["title"])) >= Counter(loose_words(plain(given["title"])))
        assert varied["voice_title"] == given["voice_title"]
