import random
from collections import Counter

import pytest
import torch
from transformers import BertForPreTraining

from shelftalk.nn.encoder.loading import load_config, load_encoder, load_model
from shelftalk.nn.settings import Hardware
from shelftalk.nn.tensors import IGNORE
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.training.pretraining.descriptions import choose_descriptions, hold_out
from shelftalk.training.pretraining.objectives import MaskedWordsAndNextSentence
from shelftalk.training.pretraining.pairs import IS_NEXT, PairMaker, collate
from shelftalk.training.pretraining.phases import train_encoder
from shelftalk.training.pretraining.settings import Pretraining
from tests.helpers import Curves

MASK = 4


@pytest.fixture(scope="module")
def texts(sample):
    return choose_descriptions(sample[:400])


@pytest.fixture(scope="module")
def maker(tiny_bert):
    return PairMaker(load_encoder(tiny_bert, 0.0)[1], MASK, Pretraining(max_tokens=128, mask_share=0.15, max_masked=10))


def test_descriptions_are_clean_distinct_and_of_other_products():
    rows = [
        {"title": "Acme Honey 12 oz", "description": "<li>Raw &amp; pure</li><li>From one hive</li>"},
        {"title": "Acme Honey, Large", "description": "Raw & pure\nFrom one hive"},
        {"title": "Acme Tea (2 pack), 40 ct", "description": "A variant of a labelled product."},
        {"title": "Resold Tea", "description": "The labelled product's own text."},
        {"id": "7", "description": "Known only by its id."},
        {"title": "Acme Salt", "description": "<p></p>"},
    ]
    labelled = [{"id": "7", "title": "Acme Tea, 20 ct", "description": "The labelled product's own text."}]
    assert choose_descriptions(rows, labelled) == ["Raw & pure\nFrom one hive"]


def test_held_out_texts_are_not_learned(texts):
    learned, held = hold_out(texts, at_most=30)
    assert len(held) == 30
    assert sorted([*learned, *held]) == sorted(set(texts))


def test_masking_follows_berts_rates(maker, texts):
    pairs = maker.pairs(maker.documents(texts), random.Random(0))
    fates = Counter()
    for pair in pairs:
        hidden = [(shown, true) for shown, true in zip(pair.pieces, pair.hidden, strict=True) if true != IGNORE]
        assert len(pair.pieces) <= 128
        assert len(hidden) == min(10, max(1, round(0.15 * (len(pair.pieces) - 3))))
        assert not {true for _, true in hidden} & {2, 3}
        fates.update("mask" if shown == MASK else "same" if shown == true else "other" for shown, true in hidden)
    assert [fates[fate] / fates.total() for fate in ("mask", "same", "other")] == pytest.approx(
        [0.8, 0.1, 0.1], abs=0.03
    )


def test_the_second_span_follows_the_first_only_where_the_label_says_so(maker):
    documents = [[list(range(100 * d + s, 100 * d + s + 5)) for s in (10, 15, 20)] for d in range(200)]
    pairs = maker.pairs(documents, random.Random(0))
    for pair in pairs:
        true = [shown if hidden == IGNORE else hidden for shown, hidden in zip(pair.pieces, pair.hidden, strict=True)]
        second = pair.segments.index(1)
        assert (true[second] == true[second - 2] + 1) == (pair.relation == IS_NEXT)
    assert 80 < sum(pair.relation for pair in pairs) < 120


def test_single_spans_hold_each_sentence_once_and_in_order(maker):
    document = [list(range(start, start + 50)) for start in (10, 60, 110)]
    spans = maker.single_spans([document], random.Random(0))
    true = [
        [shown if hidden == IGNORE else hidden for shown, hidden in zip(span.pieces, span.hidden, strict=True)]
        for span in spans
    ]
    assert true == [[2, *range(10, 110), 3], [2, *range(110, 160), 3]]


@torch.no_grad()
def test_the_loss_equals_that_of_transformers(tiny_bert, maker, texts):
    model = load_model(BertForPreTraining, tiny_bert, load_config(tiny_bert)).model.eval()
    batch = collate(maker.pairs(maker.documents(texts[:4]), random.Random(0)))
    theirs = model(
        batch["pieces"], batch["mask"], batch["segments"], labels=batch["hidden"], next_sentence_label=batch["relation"]
    )
    torch.testing.assert_close(MaskedWordsAndNextSentence(model).losses(batch)["loss"], theirs.loss)


def test_fresh_heads_learn_first_and_the_result_is_a_bert_folder(tiny_bert, texts, tmp_path):
    def run(encoder, out, rate, head_rate=0.01, steps=5):
        curves = Curves()
        settings = Pretraining(steps=steps, epochs=None, head_steps=60, rate=rate, head_rate=head_rate, max_tokens=32)
        metrics = train_encoder(texts, str(encoder), settings, out, TrainingSetup(Hardware(), 0, curves))
        return metrics, curves, load_encoder(str(out), 0.0)[0].encoder.layer[0].output.dense.weight

    before = load_encoder(tiny_bert, 0.0)[0].encoder.layer[0].output.dense.weight
    metrics, curves, after_heads = run(tiny_bert, tmp_path / "heads", rate=1e-12)
    assert {"val_loss", "val_masked_word_accuracy", "val_next_sentence_accuracy"} < set(metrics)
    assert len(curves["heads_train_loss"]) > 1
    # A frozen random encoder tells the heads little, so only the very batches that they learned from show a gain.
    _, unlearned, _ = run(tiny_bert, tmp_path / "unlearned", rate=1e-12, head_rate=1e-12)
    learned_loss, unlearned_loss = (sum(loss for _, loss in c["heads_train_loss"][-30:]) for c in (curves, unlearned))
    assert learned_loss < unlearned_loss - 0.1
    torch.testing.assert_close(after_heads, before)

    more, curves, after_more = run(tmp_path / "heads", tmp_path / "more", rate=1e-2, steps=300)
    assert more["val_masked_word_accuracy"] > metrics["val_masked_word_accuracy"] + 0.03
    assert more["before_loss"] == pytest.approx(metrics["val_loss"], abs=1e-3)  # it began where the other ended
    assert curves["before_loss"] == [(0, more["before_loss"])]
    assert "heads_train_loss" not in curves
    assert not torch.allclose(after_more, before)


def test_a_small_catalog_is_read_only_a_few_times(tiny_bert, tmp_path):
    texts = [f"This is product number {number}." for number in range(40)]  # 4 are held out
    curves = Curves()
    settings = Pretraining(steps=1_000, epochs=2, examples_per_batch=4, head_steps=0)
    train_encoder(texts, tiny_bert, settings, tmp_path, TrainingSetup(Hardware(), 0, curves))
    assert [step for step, _ in curves["val_loss"]] == [18]
    assert load_config(str(tmp_path)).hidden_dropout_prob == load_config(tiny_bert).hidden_dropout_prob > 0


def test_the_held_out_score_does_not_depend_on_how_training_masks(tiny_bert, texts, tmp_path):
    def loss_before(mask_share):
        settings = Pretraining(steps=1, head_steps=0, mask_share=mask_share)
        setup = TrainingSetup(Hardware(), 0, Curves())
        return train_encoder(texts[:50], tiny_bert, settings, tmp_path / str(mask_share), setup)["before_loss"]

    assert loss_before(0.1) == loss_before(0.9)
