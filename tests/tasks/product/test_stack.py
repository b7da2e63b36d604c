import random
from collections import Counter

import numpy as np
import pytest

from shelftalk.data.listings.product import Listings
from shelftalk.tasks.product.systems.stack import system as stack
from shelftalk.tasks.product.systems.stack.decoder import FEATURES, Decoder
from shelftalk.tasks.product.systems.stack.kneser_ney import KneserNey, count_grams
from shelftalk.tasks.product.systems.stack.statistics import Statistics, word_class, words_of
from shelftalk.tasks.product.systems.stack.system import Stack, StackSettings
from shelftalk.tasks.product.task import PRODUCT
from tests.helpers import job, listings
from tests.tasks.product import plain_stack


def test_kneser_ney_worked_by_hand():
    model = KneserNey(count_grams([["a", "b"], ["c", "b"]]))
    # Five different bigrams, ending in four different words; "b" ends two. The vocabulary has five words.
    unigram = (2 - 0.75 + 0.75 * 4 / 5) / 5
    assert model.probability("b", ()) == pytest.approx(unigram)
    assert model.probability("b", ("x", "y", "a")) == pytest.approx(0.25 + 0.75 * unigram)


def test_kneser_ney_sums_to_one_in_any_context():
    rng = random.Random(0)
    model = KneserNey(count_grams(rng.choices("abcdef", k=rng.randint(0, 7)) for _ in range(80)))
    for _ in range(200):
        context = tuple(rng.choices(["<s>", "unseen", *"abcdef"], k=rng.randint(0, 3)))
        assert sum(model.probability(word, context) for word in model.vocabulary) == pytest.approx(1)


@pytest.mark.parametrize("beam", [1, 3])
def test_the_decoder_equals_the_plain_one(offers, lexicon, beam):
    products, terms = PRODUCT.examples(offers), stack.term_words(lexicon)
    model = KneserNey(count_grams([word_class(word) for word in words_of(p["product_title"])] for p in products[25:]))
    rng, seen = np.random.default_rng(0), []
    for product in (item["listings"] for item in products[:25]):
        titles, weights = [words_of(title) for title in product.titles], rng.normal(size=13)
        decoder = Decoder(Statistics(product), model, terms)

        def plain(words, titles=titles, product=product):
            return plain_stack.features(list(words), titles, product.slots, model, terms)

        found = [h for _, h in decoder.search(lambda h: weights @ decoder.features(h), beam)]  # noqa: B023
        assert [h.words for h in found] == plain_stack.search(titles, lambda w: weights @ plain(w), beam)  # noqa: B023
        for hypothesis in found:
            seen.append(decoder.features(hypothesis))
            assert seen[-1] == pytest.approx(plain(hypothesis.words))
    assert (np.std(seen, axis=0) > 0).sum() == len(FEATURES) == 13


def test_a_products_own_title_is_not_in_the_language_model_that_scores_it(monkeypatch):
    names = [letter * 3 for letter in "abcdefg"]
    rows = [row for name in names for row in listings(f"{name} tea", product=name, product_title=name)]
    known, features = Counter(), Decoder.features

    def watched(decoder, hypothesis):
        known[hypothesis.words[0] in decoder.language_model.vocabulary] += 1
        return features(decoder, hypothesis)

    monkeypatch.setattr(stack.Decoder, "features", watched)
    assert set(names) <= Stack.fit(job(PRODUCT.examples(rows), ""), StackSettings()).language_model.vocabulary
    assert known == {False: 14}


def test_a_title_is_spelled_as_most_listings_do():
    found = Statistics(Listings(listings("Acme (Red), XL", "ACME xl", "Acme XL")))
    assert found.spell(("acme", "(", "red", ")", ",", "xl")) == "Acme (Red), XL"
