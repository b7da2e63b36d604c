"""The fast path against the plain one."""

import random
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from onnx import TensorProto

from shelftalk.common.batching import shards_of
from shelftalk.core.model import Model
from shelftalk.inference.processes import ProcessExecutor, on_the_cores
from shelftalk.inference.streaming import stream
from shelftalk.nn.export.graphs import STEP_FILE
from shelftalk.nn.export.int8 import quantize
from shelftalk.nn.export.runtime import ExportedCoveringPointer
from shelftalk.nn.pointer.covering import CoveringPointer, collate_encoded
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.systems.pointer.settings import PointerSettings
from shelftalk.tasks.voice.systems.pointer.system import EbertPointer
from tests.helpers import TINY_DECODER, assert_loads_without_torch, job, messy_title


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_bert, sample, lexicon):
    decoder = TINY_DECODER | {"width": 64}  # narrower layers are left in float32
    training = {"training": {"steps": 120}, "decoder_rate": 5e-3, "student": None}
    settings = PointerSettings.parse({"decoder": decoder} | training)
    system = EbertPointer.fit(job(sample[:200], tiny_bert), settings)
    folder = tmp_path_factory.mktemp("model")
    Model(TASKS["voice"], "ebert-pointer", system, settings, lexicon).save(folder)
    return folder


@pytest.fixture(scope="module")
def fast(folder):
    model = Model.load(folder, TASKS)
    assert isinstance(model.system.writer.network, ExportedCoveringPointer)
    return model


@pytest.fixture(scope="module")
def rows(sample):
    rng = random.Random(0)
    odd = [{"title": f"Tea {messy_title(rng)}"} for _ in range(20)] + [{"title": "Tea"}, {"title": "Tea and " * 90}]
    return sample[200:280] + odd


def has_int8_weights(path):
    return TensorProto.INT8 in {each.t.data_type for node in onnx.load(path).graph.node for each in node.attribute}


@pytest.mark.filterwarnings("ignore")
def test_an_int8_layer_is_close_to_the_product_and_clips_what_is_out_of_range(tmp_path):
    torch.manual_seed(0)
    network, given = torch.nn.Sequential(layer := torch.nn.Linear(128, 32)), 3 * torch.rand(40, 128) - 1
    layer.requires_grad_(False).weight *= torch.logspace(-2, 2, 32)[:, None]
    quantize(network, lambda: network(given))
    torch.onnx.export(network, (given,), path := tmp_path / "layer.onnx", dynamo=False, input_names=["x"])
    assert has_int8_weights(path)
    for rows in (given, 5 * given):
        [found], seen = onnxruntime.InferenceSession(path).run(None, {"x": rows.numpy()}), rows.clamp(-1, 2)
        sizes = np.outer(seen.norm(dim=1), layer.weight.norm(dim=1))
        assert np.all(np.abs(found - layer(seen).numpy()) <= 0.005 * sizes)


@torch.no_grad()
def test_it_gives_its_titles_the_probability_that_the_plain_network_does(folder, fast, rows, monkeypatch):
    monkeypatch.setenv("SHELFTALK_PLAIN", "1")
    plain = Model.load(folder, TASKS, probe=False).system.writer.network
    assert isinstance(plain, CoveringPointer)
    network, search = fast.system.writer.network, fast.settings.search
    examples = [given.example for given in fast.system.writer.inputs(rows)]
    assessed = zip(network.assess(examples, search), plain.assess(examples, search), strict=True)
    for example, found, (quick, exact) in zip(examples, network.generate(examples, search), assessed, strict=True):
        assert quick.kept == pytest.approx(exact.kept, abs=0.03)
        if not found:  # an odd title may have more to cover than there is room for
            continue
        tokens, score = found[0]
        path = torch.tensor([plain.start_token, *tokens, plain.end_token])
        scores = plain.step(path[None, :-1], plain.start(collate_encoded([replace(example, encoded=exact.encoded)])))[
            0
        ][0]
        assert score == pytest.approx(scores.gather(1, path[1:, None]).sum().item(), abs=0.1, rel=0.03)


def test_in_int8_it_writes_nearly_all_of_the_plain_networks_titles(folder, fast, sample, monkeypatch):
    assert has_int8_weights(folder / STEP_FILE)
    monkeypatch.setenv("SHELFTALK_PLAIN", "1")
    plain = Model.load(folder, TASKS, probe=False)
    rows = sample[200:400]
    pairs = zip(plain.system.predict(rows), fast.system.predict(rows), strict=True)
    differing = [(exact[0].text, quick[0].text) for exact, quick in pairs if exact[0].text != quick[0].text]
    assert len(differing) <= 0.03 * len(rows)


def test_a_title_does_not_depend_on_its_batch_to_the_last_bit(fast, rows):
    together = fast.system.predict(rows)
    assert [fast.system.predict([row])[0] for row in rows] == together == fast.system.predict(rows[::-1])[::-1]


def test_a_greedy_title_that_fails_the_check_gives_way_to_the_beam(fast, rows, monkeypatch):
    monkeypatch.setattr(fast.system, "writer", replace(fast.system.writer, sure=0))
    found = fast.system.predict(rows[:80])
    greedy_search = fast.settings.search.model_copy(update={"beam": 1})
    monkeypatch.setattr(fast.system, "writer", replace(fast.system.writer, search=greedy_search))
    outcomes = Counter()
    for row, greedy, candidates in zip(rows, fast.system.predict(rows[:80]), found, strict=False):
        passes = bool(greedy) and not TASKS["voice"].fact_check(greedy[0].text, [row], fast.lexicon)
        assert candidates == greedy or not passes
        outcomes[passes, len(candidates)] += 1
    assert outcomes[True, 1] and outcomes[False, fast.settings.search.beam]


def test_a_loaded_model_can_be_saved_again(fast, rows, tmp_path):
    fast.save(tmp_path)
    assert Model.load(tmp_path, TASKS).predict(rows) == fast.predict(rows)


def test_it_runs_without_torch(folder):
    assert_loads_without_torch(folder)


def test_several_processes_write_what_one_does(fast, rows, lexicon, monkeypatch):
    monkeypatch.setattr("shelftalk.inference.streaming.shards_of", partial(shards_of, size=16))
    for model in (fast, Model.untrained(TASKS["voice"], "rules", lexicon)):
        with on_the_cores(model, 100_000, 2) as executor:
            assert isinstance(executor, ProcessExecutor)
            outputs = [model.output(each.item, title) for each, title in stream(model, rows, len(rows), executor)]
        assert outputs == model.predict(rows)
