"""What must hold for every neural system."""

import json
from dataclasses import replace

import pytest
import torch

from shelftalk.common.errors import InputError
from shelftalk.core.manifest import MANIFEST
from shelftalk.core.model import ChangedOutputsWarning, Model
from shelftalk.nn.decoding.generator import beam_search
from shelftalk.nn.networks import pairs
from shelftalk.nn.pointer.covering import collate_encoded
from shelftalk.nn.settings import Search
from shelftalk.nn.tensors import pad
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.systems.paper.seq2seq import Seq2Seq
from shelftalk.tasks.voice.systems.pointer.examples import align
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import TINY_DECODER, job

PAIRS = [
    ("Tía Marta's Salsa, 20.5 oz", "jar", "a 20.5 ounce jar of tía marta's salsa"),
    ("Nimbo Water 8pk", "can", "an 8 pack of cans of nimbo water"),
    ("Acme Tea, Mint, 1 L Bottles", "", "a 1 liter bottle of acme mint tea"),
    ("Acme Gluten-Free Bar, 6 ct", "box", "a box of 6 acme gluten-free bars"),
]
ROWS = [{"title": t, "brand": "", "container": c, "size": "", "voice_title": v} for t, c, v in PAIRS]
TRAINING = {"epochs": None, "steps": 200, "examples_per_batch": 16, "validate_every": 200, "keep": "last"}
EXACT = {"decoder": TINY_DECODER, "label_smoothing": 0}
SUMMARIZER = EXACT | {
    "training": TRAINING | {"steps": 350},
    "encoder_dropout": 0,
    "encoder_base": 0.03,
    "encoder_warmup": 20,
    "decoder_base": 0.1,
    "decoder_warmup": 20,
}
RECURRENT = {"size": {"embedding": 32, "width": 32, "dropout": 0}, "rate": 0.03}
SETTINGS = {
    "seq2seq": RECURRENT | {"fewest_uses": 1},
    "ptrnet": RECURRENT | {"fewest_uses": 1},
    "ptrnet-coverage": {"rate": 0.002, "training": TRAINING | {"steps": 20}},
    "transformer": EXACT | {"encoder": TINY_DECODER, "base": 0.06, "warmup": 20},
    "bert": SUMMARIZER,
    "ebert": SUMMARIZER,
    "ebert-pointer": EXACT | {"encoder_dropout": 0, "encoder_rate": 3e-3, "decoder_rate": 5e-3, "student": None},
}
NETWORKS = ["ptrnet", "ebert", "ebert-pointer"]  # one of each kind


def fit(name, tiny_bert, rows=ROWS, seed=0, precision="32-true", start=None, **changes):
    kind = VOICE.system(name)
    settings = kind.settings_type.parse(
        {"search": {"beam": 3, "min_length": 1}, "training": TRAINING} | SETTINGS[name] | changes
    )
    work = replace(job(rows, tiny_bert, seed, precision), start=start)
    return Model(VOICE, name, kind.fit(work, settings), settings, work.lexicon)


@pytest.fixture(scope="module")
def examples():
    """32 pairs."""
    kinds = [("oz", "ounce"), ("lb", "pound"), ("g", "gram"), ("L", "liter")]
    made = [
        {"title": f"Acme {food} {n} {short}", "container": "", "voice_title": f"a {n} {unit} acme {food}"}
        for n, food in enumerate(("rice", "milk", "soup", "tea", "oil", "corn", "juice"), start=1)
        for short, unit in kinds
    ]
    return [*ROWS, *({"brand": "", "size": ""} | row for row in made)]


@pytest.fixture(scope="module", params=SETTINGS)
def model(request, examples, tiny_bert, tmp_path_factory):
    name, folder = request.param, tmp_path_factory.getbasetemp() / "ptrnet"
    if name == "ptrnet-coverage" and not folder.exists():
        fit("ptrnet", tiny_bert, examples).save(folder)
    model = fit(name, tiny_bert, examples, start=folder)
    if name == "ptrnet":
        model.save(folder)
    return model


def network_of(model):
    return model.system.writer.network if model.system_name == "ebert-pointer" else model.system.network


def batch_of(model, rows):
    system = model.system
    if model.system_name == "ebert-pointer":
        # With few words to cover, so that a short title can end.
        examples = [given.example for given in system.writer.inputs(rows)]
        examples = [replace(each, plan=[*each.plan[:2], *[0] * (len(each.plan) - 2)]) for each in examples]
        targets = [align(row["voice_title"], each.choices) for row, each in zip(rows, examples, strict=True)]
        return collate_encoded(examples) | {"target": pad(targets)}
    made = [system._pair(row, row["voice_title"]) for row in rows]
    return pairs.collate([pair for pair, _ in made] if isinstance(system, Seq2Seq) else made)


def test_it_memorizes_32_labels_with_decimals_apostrophes_accents_and_plurals(model, examples):
    assert [found[0].text for found in model.system.predict(examples)] == [row["voice_title"] for row in examples]


@torch.no_grad()
def test_cached_steps_equal_reading_the_whole_prefix(model, sample):
    network, batch = network_of(model), batch_of(model, sample[:5])
    tokens = batch["target"].clamp(min=0).roll(1, dims=1)
    tokens[:, 0] = network.start_token
    whole, _ = network.step(tokens, network.start(batch))
    state = network.start(batch)
    for at in range(tokens.size(1)):
        one, state = network.step(tokens[:, at : at + 1], state)
        torch.testing.assert_close(one[:, 0], whole[:, at], atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_beam_1_equals_greedy_decoding_without_a_cache(model, sample):
    network, limit = network_of(model), 12
    found = beam_search(network, batch_of(model, sample[:8]), Search(beam=1, min_length=0, max_length=limit))
    for row, [hypothesis] in zip(sample, found, strict=False):
        batch, tokens = batch_of(model, [row]), [network.start_token]
        while len(tokens) <= limit:
            scores, _ = network.step(torch.tensor([tokens]), network.start(batch))
            if (best := scores[0, -1].argmax().item()) == network.end_token:
                break
            tokens.append(best)
        assert hypothesis.tokens == tuple(tokens[1:])


def test_a_title_does_not_depend_on_its_batch(model, sample):
    together = model.system.predict(sample[:12])
    for row, found in zip(sample, together, strict=False):
        [alone] = model.system.predict([row])
        assert [each.text for each in alone[:1]] == [each.text for each in found[:1]]
        assert [each.confidence for each in alone[:1]] == pytest.approx(
            [each.confidence for each in found[:1]], rel=1e-3
        )
    assert sum(map(bool, together)) > 6


def test_a_title_too_long_for_the_encoder_keeps_its_amount(model):
    [output] = model.predict([{"title": "Acme " + "xylophonic " * 80 + "Tea, 20.5 oz"}])
    assert "20.5 ounce" in output["voice_title"]


def test_it_is_the_same_after_saving_in_formats_that_run_no_code(model, sample, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELFTALK_PLAIN", "1")
    model.save(tmp_path)
    assert {file.suffix for file in tmp_path.iterdir()} - {".onnx"} == {".json", ".safetensors"}
    assert Model.load(tmp_path, TASKS).predict(sample[:10]) == model.predict(sample[:10])


def test_loading_warns_of_changed_outputs_and_refuses_a_newer_format(model, tmp_path):
    model.save(tmp_path)
    manifest = json.loads((tmp_path / MANIFEST).read_text())
    manifest["probes"]["outputs"][0] = "what people approved"
    (tmp_path / MANIFEST).write_text(json.dumps(manifest))
    with pytest.warns(ChangedOutputsWarning, match="what people approved"):
        Model.load(tmp_path, TASKS)
    (tmp_path / MANIFEST).write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(InputError, match="format 99"):
        Model.load(tmp_path, TASKS)


@pytest.mark.parametrize("name", NETWORKS)
def test_the_seed_decides_the_weights(name, tiny_bert):
    def weights(seed):
        network = network_of(fit(name, tiny_bert, ROWS, seed, training={"steps": 2}))
        return torch.cat([parameter.flatten() for parameter in network.parameters()])

    torch.testing.assert_close(weights(1), weights(1))
    assert not torch.allclose(weights(1), weights(2))


@pytest.mark.parametrize("name", NETWORKS)
def test_it_learns_in_mixed_precision(name, tiny_bert):
    model = fit(name, tiny_bert, precision="bf16-mixed", training=TRAINING | {"steps": 100})
    [[first_choice, *_]] = model.system.predict(ROWS[:1])  # before any fallback
    assert first_choice.text == ROWS[0]["voice_title"]


def test_ptrnet_copies_words_outside_its_vocabulary(tiny_bert):
    def row(brand, food):
        return {"title": f"{brand} {food}, 2oz", "voice_title": f"a 2 ounce {brand} {food}"}

    system = fit(
        "ptrnet",
        tiny_bert,
        [row(f"b{n}x", f"f{n}x") for n in range(32)],
        fewest_uses=2,
        training=TRAINING | {"steps": 60},
    ).system
    assert "b1x" not in system.words
    assert system.predict([row("Zørb", "Jalapeño")])[0][0].text == "a 2 ounce zørb jalapeño"


def test_coverage_begins_with_ptrnets_weights(tiny_bert, tmp_path):
    (before := fit("ptrnet", tiny_bert, training=TRAINING | {"steps": 5})).save(tmp_path)
    after = fit("ptrnet-coverage", tiny_bert, start=tmp_path, rate=1e-12, training={"steps": 1})
    [[old, *_]], [[new, *_]] = (model.system.predict(ROWS[:1]) for model in (before, after))
    assert (new.text, new.confidence) == (old.text, pytest.approx(old.confidence, rel=1e-4))
