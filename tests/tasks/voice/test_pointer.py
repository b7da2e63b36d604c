import random
from collections import Counter
from dataclasses import replace

import pytest
import torch

from shelftalk.common.errors import InputError
from shelftalk.nn.pointer.covering import collate_encoded
from shelftalk.nn.pointer.example import END, Assessment, Plan
from shelftalk.tasks.voice.systems.pointer.cover import Caution, Cover
from shelftalk.tasks.voice.systems.pointer.examples import align
from shelftalk.tasks.voice.systems.pointer.inputs import all_words
from shelftalk.tasks.voice.systems.pointer.plans import chances_to_keep, labelled, make_plan, with_extra_words
from shelftalk.tasks.voice.systems.pointer.settings import PointerSettings
from shelftalk.tasks.voice.systems.pointer.system import EbertPointer
from shelftalk.tasks.voice.systems.pointer.writer import with_article
from shelftalk.text.grammar import plural
from tests.helpers import TINY_DECODER, job, messy_title

NO_LEARNING = {"training": {"steps": 1}, "encoder_rate": 1e-12, "decoder_rate": 1e-12}
CAUTION = Caution(drop_below=0.2)
SETTINGS = PointerSettings.parse({"decoder": TINY_DECODER, "max_pieces": 32, "student": None} | NO_LEARNING)


@pytest.fixture(scope="module")
def untrained(tiny_bert, sample):
    return EbertPointer.fit(job(sample[:8], tiny_bert), SETTINGS).writer


def example_of(writer, row, label=""):
    parse = writer.reader.read(row)
    return writer.maker.make(writer.maker.fit_encoder(all_words(parse)), parse.lexicon, label)


def test_even_untrained_it_writes_only_whole_input_words_and_each_once(untrained, reader, sample):
    rng = random.Random(0)
    rows = sample[:60] + [{"title": "Tea " + messy_title(rng)} for _ in range(60)]
    free = {word for entry in untrained.maker.closed[2:] for word in entry.split()}
    found = untrained.write(rows)
    assert sum(map(bool, found)) > 100
    for row, candidates in zip(rows, found, strict=True):
        tokens = [word.token for word in all_words(reader.read(row))]
        given = Counter(plural(plural(word)) for token in tokens for word in token.text.split())
        for candidate in candidates:
            said = Counter(plural(plural(word)) for word in candidate.text.split() if word not in free)
            assert said <= given, (row, candidate)


@torch.no_grad()
def test_its_probabilities_sum_to_one(untrained, sample):
    network = untrained.network.cpu()
    # With nothing to cover, so that the end is not ruled out.
    examples = [replace(each.example, plan=[Plan.FREE] * len(each.words)) for each in untrained.inputs(sample[:4])]
    state = network.start(collate_encoded(examples))
    scores, _ = network.step(torch.full((4, 1), network.start_token), state)
    torch.testing.assert_close(scores.exp().sum(-1), torch.ones(4, 1))


def test_a_label_may_make_a_container_singular_but_no_brand_plural(untrained):
    example = example_of(untrained, {"title": "Acme Cola 1 L Cans", "brand": "Acme"}, "a can of acme colas")
    assert [example.choices[at] for at in example.target] == ["a", "can", "of", "acme", "colas", "<end>"]
    assert "acmes" not in example.choices


def test_a_function_word_has_no_plural(untrained):
    choices = example_of(untrained, {"title": "M&S Shell-on Prawn"}).choices
    assert not {"ands", "shell-ons"} & set(choices)
    assert {"and", "shell-on", "prawns"} <= set(choices)


def test_a_long_title_gives_up_words_but_no_facts(untrained):
    title = "Acme " + "very nice " * 40 + "Crackers, Organic, 9.5 oz, 3 Pack"
    example = example_of(untrained, {"title": title, "container": "box"})
    assert len(example.pieces) <= 32
    assert {"acme", "organic", "9.5", "ounce", "3", "box"} <= set(example.choices)


def test_labels_are_aligned_across_hyphens_spaces_and_number():
    choices = ["<start>", "<end>", "a", "gluten-free", "tea", "bags", "fluid ounce", "12", "1", "2", "crackers"]
    target = align("An 1 2 Fluid Ounce mystery gluten free tea-bags cracker", choices)
    assert [choices[at] for at in target] == ["a", "1", "2", "fluid ounce", "gluten-free", "tea", "bags", "crackers"]


def test_the_article_follows_the_sound_but_a_name_keeps_its_own(reader):
    assert with_article(["a", "8", "pack"], reader.read({"title": "Cola 8pk"})) == "an 8 pack"
    assert with_article(["a", "and", "w", "cola"], reader.read({"title": "A&W Cola"})) == "a and w cola"


def test_labels_that_all_fail_the_check_are_an_error(tiny_bert, sample):
    rows = [{"title": "Acme Tea 5 oz", "brand": "", "voice_title": "yes"}]
    with pytest.raises(InputError, match="no training label"):
        EbertPointer.fit(job(rows, tiny_bert, bundled=sample[:8]), SETTINGS)


def test_a_pin_that_fails_the_check_leaves_the_bundled_products_to_learn_from(tiny_bert, sample, capsys):
    rows = [{"title": "Acme Tea 5 oz", "brand": "", "voice_title": "yes", "label_source": "pinned"}]
    EbertPointer.fit(job(rows, tiny_bert, bundled=sample[:8]), SETTINGS)
    assert "1 of 1 labels fail the fact check" in capsys.readouterr().err


def test_even_untrained_it_says_every_word_of_its_plan(untrained, sample):
    inputs = untrained.inputs(sample[:60])
    beams = untrained.network.generate([given.example for given in inputs], untrained.search)
    checked = 0
    for given, beam in zip(inputs, beams, strict=True):
        example = given.example
        wanted = [forms for *forms, plan in zip(example.as_is, example.as_other, example.plan, strict=True) if plan]
        for hypothesis in beam:
            assert all(set(forms) & set(hypothesis.tokens) for forms in wanted)
            checked += len(wanted)
    assert checked > 200


def planned(reader, title, chances, room=18, bought=0.0):
    """The planned words, where the network gives `chances`, and 0.01 to every other word."""
    parse = reader.read({"title": title})
    words = all_words(parse)
    assessment = Assessment(None, [chances.get(word.token.text, 0.01) for word in words], [bought] * len(words))
    plan = make_plan(
        words,
        chances_to_keep(words, assessment, parse),
        assessment.bought,
        Cover(with_amount=CAUTION, without_amount=CAUTION),
        room,
    )
    return {word.token.text: each for word, each in zip(words, plan, strict=True) if each}


def test_a_word_is_dropped_only_when_the_network_is_sure(reader):
    found = planned(reader, "Acme Lovely Teal Organic Rug", {"lovely": 0.19, "teal": 0.21, "rug": 0.9})
    assert list(found) == ["acme", "teal", "organic", "rug"]


def test_a_span_whose_readings_share_the_chance_is_said_in_one_of_them(reader):
    assert list(planned(reader, "Acme Tube 36G", {"36": 0.12, "36g": 0.15})) == ["acme", "36g"]
    assert list(planned(reader, "Acme Tube 36G", {"36": 0.6, "36g": 0.4})) == ["acme", "36"]


def test_a_full_plan_gives_up_its_least_likely_words(reader):
    found = planned(reader, "Acme Big Teal Rug", {"big": 0.5, "teal": 0.8, "rug": 0.9}, room=3)
    assert list(found) == ["acme", "teal", "rug"]


@pytest.mark.parametrize(("bought", "plan"), [(0.5, Plan.SAY), (0.9, Plan.SAY_AS_AMOUNT)])
def test_a_number_in_doubt_is_planned_as_a_feature(reader, bought, plan):
    assert planned(reader, "Acme Pot 6 Qt", {"6": 0.99}, bought=bought)["6"] == plan


def test_an_extra_word_joins_the_target_beside_its_neighbor_and_the_truth_stays(untrained):
    row = {"title": "Acme Lovely Rug, Teal"}
    parse = untrained.reader.read(row)
    words = all_words(parse)
    example = labelled(example_of(untrained, row, "an acme teal rug"), words, set(), parse)
    longer = with_extra_words(example, words, random.Random(0))
    assert [longer.choices[at] for at in longer.target] == ["a", "acme", "teal", "lovely", "rug", "<end>"]
    assert (longer.plan[1], longer.truth[1], longer.target[-1]) == (Plan.SAY, Plan.FREE, END)


def test_labels_left_out_are_listed_with_their_reasons(tiny_bert, sample):
    lossy = {"id": "7", "title": "Acme Tea 5 oz", "brand": "", "voice_title": "acme tea"}
    work = job([lossy, {"id": "8", "title": "Acme Rice", "brand": "", "voice_title": "acme rice"}], tiny_bert)
    EbertPointer.fit(work, SETTINGS)
    [listed] = work.logger["labels_left_out_rows"]
    assert (listed["id"], listed["reason"]) == ("7", "it loses the amount 5 ounce")


def test_a_few_labels_of_the_shops_own_outweigh_the_bundled_style(tiny_bert, sample):
    def in_own_style(row):
        return row | {"voice_title": "the " + row["voice_title"].removeprefix("a ").removeprefix("an ")}

    work = job([in_own_style(row) for row in sample[:12]], tiny_bert, bundled=sample[100:400])
    settings = {"decoder": TINY_DECODER, "training": {"steps": 150}, "encoder_rate": 2e-3, "decoder_rate": 5e-3}
    system = EbertPointer.fit(work, PointerSettings.parse(settings | {"student": None}))
    titles = [found[0].text for found in system.predict(sample[500:540]) if found]
    assert sum(title.startswith("the ") for title in titles) >= 30


def test_a_repeated_word_is_planned_once_unless_both_places_are_likely(reader):
    parse = reader.read({"title": "Acme Tea, Mint Tea"})
    words = all_words(parse)

    def chances(first, second):
        return chances_to_keep(words, Assessment(None, [1, first, 0, 1, second], [0] * 5), parse)[1::3]

    assert chances(0.1, 0.15) == [0, 0.25]
    assert chances(0.9, 0.8) == [0.9, 0.8]


def test_a_plan_can_hold_a_word_and_its_plural(untrained):
    [given] = untrained.inputs([{"title": "Acme Pepper Sauce Peppers"}])
    [beam] = untrained.network.generate([replace(given.example, plan=[Plan.SAY] * 4)], untrained.search)
    assert {"pepper", "peppers"} <= {given.example.choices[token] for token in beam[0].tokens}


def test_the_sides_of_a_thing_stay_together(reader):
    assert list(planned(reader, "Acme Desk 120x40x75", {"120": 0.9})) == ["acme", "120", "40", "75"]


@pytest.mark.parametrize(("labels", "expected"), [(0, (0.001, 2)), (50, (0.01, 1)), (100, (0.1, 0)), (900, (0.1, 0))])
def test_the_fewer_labels_the_more_caution(labels, expected):
    usual, most = Caution(drop_below=0.1, keep_order=0), Caution(drop_below=0.001, keep_order=2)
    cover = Cover(with_amount=usual, without_amount=most, without_labels=most, enough_labels=100).for_labels(labels)
    caution = cover.caution(bought=[0.0, 0.9])
    assert (caution.drop_below, caution.keep_order) == pytest.approx(expected)
    assert cover.caution(bought=[0.0, 0.5]) == most


def test_favoring_the_inputs_order_enough_gives_that_order(untrained):
    [given] = untrained.inputs([{"title": "Acme Mint Herbal Tea"}])
    [beam] = untrained.network.generate([replace(given.example, plan=[Plan.SAY] * 4, keep_order=30)], untrained.search)
    said = [given.example.choices[token].removesuffix("s") for token in beam[0].tokens]
    assert said[:4] == ["acme", "mint", "herbal", "tea"]
