"""Each family of encoders through each thing that is done with one. They are tiny and random, and start no server."""

import random

import numpy as np
import onnxruntime
import pytest
import torch
from transformers import AutoModel, AutoModelForMaskedLM

from shelftalk.core.model import Model
from shelftalk.nn.encoder.checking import check_encoder
from shelftalk.nn.encoder.families import FAMILIES
from shelftalk.nn.encoder.loading import load_encoder, load_tokenizer, max_positions, word_embeddings
from shelftalk.nn.export.encoders import for_tracing
from shelftalk.nn.export.graphs import START_FILE, Graph
from shelftalk.nn.pointer import styled
from shelftalk.tasks.product.systems.fusion.summary import summary_of
from shelftalk.tasks.table import TASKS
from shelftalk.training.pretraining.descriptions import choose_descriptions
from shelftalk.training.pretraining.objectives import MaskedWords
from shelftalk.training.pretraining.pairs import PairMaker, collate
from shelftalk.training.pretraining.phases import train_encoder
from shelftalk.training.pretraining.settings import Pretraining
from tests.helpers import TINY_DECODER, assert_loads_without_torch, job
from tests.tiny_encoders import POSITIONS, save_tiny_encoder

MASK = 4
MOST_USED = ["bert", "distilbert", "roberta", "xlm-roberta", "modernbert"]
# How far an exported encoder's outputs may be from torch's. Only a BERT is in int8.
CLOSE = dict.fromkeys(FAMILIES, 0.005) | {"bert": 0.2}
FEW_STEPS = {"training": {"steps": 3, "examples_per_batch": 8}}
POINTER = FEW_STEPS | {"decoder": TINY_DECODER | {"layers": 1}, "search": {"beam": 2}}
TOO_LONG = "Acme </s> <pad> Tea 日本 " + "Zq7x Wj9k " * 60


@pytest.fixture(scope="module")
def encoders(tmp_path_factory, sample):
    """Their weights are large enough for positions and attention to matter."""
    return {
        family: save_tiny_encoder(family, tmp_path_factory.mktemp(family), sample, initializer_range=0.1)
        for family in FAMILIES
    }


def fit_and_reload(task_name, name, examples, encoder, settings, folder):
    task = TASKS[task_name]
    settings = task.system(name).settings_type.parse(settings)
    work = job(examples, encoder)
    trained = Model(task, name, task.system(name).fit(work, settings), settings, work.lexicon)
    trained.save(folder)
    return trained.system, Model.load(folder, TASKS).system


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.filterwarnings("ignore")
@torch.no_grad()
def test_one_traced_graph_gives_what_transformers_does_at_any_length(family, encoders, tmp_path):
    check_encoder(encoders[family], for_pretraining=True)
    theirs = AutoModel.from_pretrained(encoders[family])
    ours, _ = load_encoder(encoders[family], dropout=0)
    longest = max_positions(ours)
    assert longest == (POSITIONS - 2 if family in ("camembert", "mpnet", "roberta", "xlm-roberta") else POSITIONS)

    short = (torch.zeros(2, 5, word_embeddings(ours).embedding_dim), torch.ones(2, 5, dtype=torch.bool))
    options = {
        "input_names": ["embedded", "mask"],
        "dynamic_axes": {"embedded": [0, 1], "mask": [0, 1]},
        "opset_version": 20,
    }
    torch.onnx.export(for_tracing(ours.eval()).eval(), short, tmp_path / "encoder.onnx", dynamo=False, **options)
    graph = onnxruntime.InferenceSession(tmp_path / "encoder.onnx")
    for rows, length in ((1, 3), (3, 20), (2, longest)):
        pieces = torch.randint(MASK + 1, 100, (rows, length), generator=torch.Generator().manual_seed(0))
        given = {"embedded": theirs.get_input_embeddings()(pieces).numpy(), "mask": np.ones((rows, length), bool)}
        [found] = graph.run(None, {each.name: given[each.name] for each in graph.get_inputs()})
        np.testing.assert_allclose(found, theirs(pieces).last_hidden_state, atol=1e-3)


@pytest.mark.parametrize("family", FAMILIES)
def test_pretraining(family, encoders, sample, tmp_path):
    texts = choose_descriptions(sample[:60])
    settings = Pretraining(steps=2, head_steps=2, examples_per_batch=4, rate=0.01)
    first = job([], encoders[family])
    metrics = train_encoder(texts, encoders[family], settings, tmp_path / "first", first)
    assert "heads_train_loss" in first.logger
    assert "val_masked_word_accuracy" in metrics
    assert any("next_sentence" in name for name in first.logger) == (family == "bert")
    before = word_embeddings(load_encoder(encoders[family], 0)[0]).weight
    assert not word_embeddings(load_encoder(str(tmp_path / "first"), 0)[0]).weight.allclose(before)

    second = job([], encoders[family], precision="bf16-mixed")
    train_encoder(texts, str(tmp_path / "first"), settings, tmp_path / "second", second)
    assert "heads_train_loss" not in second.logger

    model = AutoModelForMaskedLM.from_pretrained(tmp_path / "second")
    maker = PairMaker(load_tokenizer(encoders[family]), MASK, Pretraining(max_tokens=48))
    batch = collate(maker.single_spans(maker.documents(texts[:4]), random.Random(0)))
    theirs = model(batch["pieces"], attention_mask=batch["mask"], labels=batch["hidden"])
    torch.testing.assert_close(MaskedWords(model).losses(batch)["loss"], theirs.loss)


def test_a_bert_with_one_token_type_learns_no_next_sentence(sample, tmp_path):
    encoder = save_tiny_encoder("bert", tmp_path / "bert", sample, type_vocab_size=1)
    settings = Pretraining(steps=1, head_steps=1, examples_per_batch=4)
    metrics = train_encoder(choose_descriptions(sample[:60]), encoder, settings, tmp_path / "out", job([], encoder))
    assert set(metrics) == {"before_loss", "before_masked_word_accuracy", "val_loss", "val_masked_word_accuracy"}


@pytest.mark.parametrize("family", FAMILIES)
def test_the_student_of_a_pruned_pointer_is_exported(family, encoders, sample, tmp_path, monkeypatch):
    layers = 1 if family == "roberta" else 2
    student = {"encoder_layers": layers, "encoder_feed_forward": 96, "decoder": POINTER["decoder"]}
    settings = POINTER | {"encoder_feed_forward": 112, "student": student}
    trained, stored = fit_and_reload("voice", "ebert-pointer", sample[:24], encoders[family], settings, tmp_path)
    monkeypatch.setenv("SHELFTALK_PLAIN", "1")
    plain = Model.load(tmp_path, TASKS, probe=False).system
    encoder = plain.writer.network.encoder
    assert encoder.config.num_hidden_layers == layers
    assert not [name for name, weights in encoder.named_parameters() if {112, 128} & set(weights.shape)]

    rows = [*sample[30:40], {"title": "Tea"}, {"title": TOO_LONG}]
    examples = [given.example for given in stored.writer.inputs(rows)]
    assert max(map(len, examples)) > POSITIONS - 10
    assessed = [system.writer.network.assess(examples, system.writer.search) for system in (trained, plain, stored)]
    for in_training, in_torch, exported in zip(*assessed, strict=True):
        assert in_torch.kept == pytest.approx(in_training.kept, abs=1e-5)
        np.testing.assert_allclose(exported.encoded, in_training.encoded, atol=CLOSE[family])


@pytest.mark.parametrize("family", MOST_USED)
def test_fusion_is_exported(family, encoders, offers, tmp_path):
    products = TASKS["product"].examples(offers)
    trained, stored = fit_and_reload("product", "ebert-fusion", products[:16], encoders[family], POINTER, tmp_path)
    for product in products[20:24]:
        batch = styled.collate([stored.maker.make(summary_of(product["listings"]))])
        exported = Graph(tmp_path / START_FILE)({name: value.numpy() for name, value in batch.items()})
        np.testing.assert_allclose(
            exported["words"], trained.network.start(batch)["words"].detach(), atol=CLOSE[family]
        )


@pytest.mark.parametrize("family", FAMILIES)
def test_a_judges_verdict_does_not_depend_on_padding_or_saving(family, encoders, offers, tmp_path, monkeypatch):
    listings = TASKS["quality"].examples(offers)
    trained, stored = fit_and_reload("quality", "ebert-judge", listings[:40], encoders[family], FEW_STEPS, tmp_path)
    items = [*listings[50:55], listings[55] | {"title": TOO_LONG}, listings[56] | {"title": "Tea"}]
    alone = [stored.score([item]).good[0] for item in items]
    np.testing.assert_allclose(trained.score(items).good, alone, atol=1e-4, equal_nan=False)

    monkeypatch.setenv("SHELFTALK_PLAIN", "1")
    plain = Model.load(tmp_path, TASKS, probe=False).system
    padded = plain.score(items).good
    np.testing.assert_allclose([plain.score([item]).good[0] for item in items], padded, atol=1e-4, equal_nan=False)
    np.testing.assert_allclose(alone, padded, atol=0.02)  # the head is in int8


@pytest.mark.parametrize(("name", "family"), [*(("ebert", each) for each in MOST_USED), ("transformer", "roberta")])
def test_a_summarizer_writes_the_labels_that_it_has_learned(name, family, encoders, tmp_path):
    labels = {
        "Acme Corn 14.5oz": "a 14.5 ounce acme corn",
        "Bolt WH-10X4, 1/2in": "a 1/2 inch wh-10x4 bolt",
        "Tía's Jalapeño Dip": "tía's jalapeño dip",
        "Røde Mic [MASK]": "a røde mic",
    }
    rows = [{"title": title, "voice_title": label} for title, label in labels.items()]
    training = {"epochs": None, "steps": 200, "examples_per_batch": 4, "keep": "last"}
    settings = {"training": training, "decoder": TINY_DECODER, "label_smoothing": 0, "search": {"min_length": 1}}
    if name == "ebert":
        settings |= {"encoder_dropout": 0, "encoder_base": 0.01, "encoder_warmup": 20}
        settings |= {"decoder_base": 0.06, "decoder_warmup": 20}
    else:
        settings |= {"encoder": TINY_DECODER, "base": 0.06, "warmup": 20}
    _, stored = fit_and_reload("voice", name, rows, encoders[family], settings, tmp_path)
    *found, _ = stored.predict([*rows, {"title": TOO_LONG}])
    assert [candidates[0].text for candidates in found] == list(labels.values())


def test_a_pointer_of_another_family_runs_without_torch(encoders, sample, tmp_path):
    fit_and_reload("voice", "ebert-pointer", sample[:24], encoders["modernbert"], POINTER, tmp_path)
    assert_loads_without_torch(tmp_path)
