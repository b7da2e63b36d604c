import random
from collections import Counter

import pytest
import torch

from shelftalk.errors import InputError
from shelftalk.nn.pointer import collate
from shelftalk.text.grammar import plural
from shelftalk.voice.ebert_pointer import EbertPointer, PointerSettings, with_article
from shelftalk.voice.pointer_examples import align
from tests.helpers import TINY_DECODER, job, messy_title

NO_LEARNING = {"training": {"steps": 1}, "encoder_rate": 1e-12, "decoder_rate": 1e-12}
SETTINGS = PointerSettings.parse({"decoder": TINY_DECODER, "max_pieces": 32} | NO_LEARNING)


@pytest.fixture(scope="module")
def untrained(tiny_bert, sample):
    return EbertPointer.fit(job(sample[:8], tiny_bert), SETTINGS)


def test_even_untrained_it_writes_only_whole_input_words_and_each_once(untrained, reader, sample):
    rng = random.Random(0)
    rows = sample[:60] + [{"title": "Tea " + messy_title(rng)} for _ in range(60)]
    free = {word for entry in untrained.maker.closed[2:] for word in entry.split()}
    for row, candidates in zip(rows, untrained.predict(rows), strict=True):
        given = Counter(plural(plural(word)) for token in reader.read(row).tokens for word in token.text.split())
        assert candidates
        for candidate in candidates:
            said = Counter(plural(plural(word)) for word in candidate.text.split() if word not in free)
            assert said <= given, (row, candidate)


@torch.no_grad()
def test_its_probabilities_sum_to_one(untrained, sample):
    network = untrained.network.cpu()
    state = network.start(collate([untrained.maker.make(untrained.reader.read(row)) for row in sample[:4]]))
    scores, _ = network.step(torch.full((4, 1), network.start_token), state)
    torch.testing.assert_close(scores.exp().sum(-1), torch.ones(4, 1))


def test_a_label_may_make_a_container_singular_but_no_brand_plural(untrained, reader):
    example = untrained.maker.make(reader.read({"title": "Acme Cola 1 L Cans", "brand": "Acme"}), "a can of acme colas")
    assert [example.choices[at] for at in example.target] == ["a", "can", "of", "acme", "colas", "<end>"]
    assert "acmes" not in example.choices


def test_a_function_word_has_no_plural(untrained, reader):
    choices = untrained.maker.make(reader.read({"title": "M&S Shell-on Prawn"})).choices
    assert not {"ands", "shell-ons"} & set(choices)
    assert {"and", "shell-on", "prawns"} <= set(choices)


def test_a_long_title_gives_up_words_but_no_facts(untrained, reader):
    title = "Acme " + "very nice " * 40 + "Crackers, Organic, 9.5 oz, 3 Pack"
    example = untrained.maker.make(reader.read({"title": title, "container": "box"}))
    assert len(example.pieces) <= 32
    assert {"acme", "organic", "9.5", "ounce", "3", "box"} <= set(example.choices)


def test_labels_are_aligned_across_hyphens_spaces_and_number():
    choices = ["<start>", "<end>", "a", "gluten-free", "tea", "bags", "fluid ounce", "12", "1", "2", "crackers"]
    target = align("An 1 2 Fluid Ounce mystery gluten free tea-bags cracker", choices)
    assert [choices[at] for at in target] == ["a", "1", "2", "fluid ounce", "gluten-free", "tea", "bags", "crackers"]


def test_the_article_follows_the_sound_but_a_name_keeps_its_own(reader):
    assert with_article(["a", "8", "pack"], reader.read({"title": "Cola 8pk"})) == "an 8 pack"
    assert with_article(["a", "and", "w", "cola"], reader.read({"title": "A&W Cola"})) == "a and w cola"


def test_labels_that_all_fail_the_check_are_an_error(tiny_bert):
    rows = [{"title": "Acme Tea 5 oz", "brand": "", "voice_title": "yes"}]
    with pytest.raises(InputError, match="no training label"):
        EbertPointer.fit(job(rows, tiny_bert), SETTINGS)
