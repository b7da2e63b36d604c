"""The small network that learns from a trained `ebert-pointer`, and is served in its place."""

from dataclasses import replace

import pytest
import torch

from shelftalk.core.model import Model
from shelftalk.nn.pointer.distillation import _divergence
from shelftalk.tasks.table import TASKS
from shelftalk.tasks.voice.systems.pointer.settings import PointerSettings
from shelftalk.tasks.voice.systems.pointer.system import EbertPointer
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import TINY_DECODER, first_choices, job

STUDENT = {"encoder_layers": 1, "encoder_feed_forward": 24, "decoder": TINY_DECODER | {"layers": 1, "width": 48}}


def settings_of(steps, student=STUDENT):
    training = {"epochs": None, "steps": steps, "examples_per_batch": 16, "validate_every": 100}
    rates = {"encoder_rate": 3e-3, "decoder_rate": 5e-3}
    return PointerSettings.parse({"decoder": TINY_DECODER, "training": training, "student": student} | rates)


@pytest.fixture(scope="module")
def trained(tiny_bert, sample, tmp_path_factory):
    """The full network, and its student. They share a checkpoint, so the first is trained once."""
    work = replace(job(sample[:300], tiny_bert), checkpoint=tmp_path_factory.mktemp("checkpoints") / "last.safetensors")
    full = EbertPointer.fit(work, settings_of(200, student=None))
    return full, EbertPointer.fit(work, settings_of(200)), work


def test_on_new_products_it_writes_the_full_networks_titles(trained, tiny_bert, sample):
    full, student, _ = trained
    untaught = EbertPointer.fit(job(sample[:300], tiny_bert), settings_of(1))
    rows = sample[400:500]

    def same_titles(system):
        return sum(a == b for a, b in zip(first_choices(system, rows), first_choices(full, rows), strict=True))

    assert same_titles(student) >= 60
    assert same_titles(untaught) <= 10


def test_it_has_curves_of_its_own_with_its_scores_on_the_labels(trained):
    *_, work = trained
    assert [step for step, _ in work.logger["val_loss"]] == [100, 200]
    assert [step for step, _ in work.logger["student_val_word_accuracy"]] == [100, 200]


def test_only_the_student_is_stored(trained, sample, tmp_path, monkeypatch):
    _, student, work = trained
    Model(VOICE, "ebert-pointer", student, settings_of(200), work.lexicon).save(tmp_path)
    monkeypatch.setenv("SHELFTALK_PLAIN", "1")
    stored = Model.load(tmp_path, TASKS, probe=False).system
    network = stored.writer.network
    assert (network.encoder.config.num_hidden_layers, network.encoder.config.intermediate_size) == (1, 24)
    assert (len(network.decoder.layers), network.closed.embedding_dim) == (1, 48)
    assert stored.predict(sample[400:420]) == student.predict(sample[400:420])


def test_a_training_that_stops_between_the_two_networks_ends_with_the_same_student(tiny_bert, sample, tmp_path):
    unbroken = EbertPointer.fit(job(sample[:40], tiny_bert), settings_of(4))
    work = replace(job(sample[:40], tiny_bert), checkpoint=tmp_path / "last.safetensors")
    EbertPointer.fit(work, settings_of(4, student=None))
    resumed = EbertPointer.fit(work, settings_of(4))
    torch.testing.assert_close(
        resumed.writer.network.state_dict(), unbroken.writer.network.state_dict(), rtol=0, atol=0
    )


def test_the_divergence_by_hand():
    wanted, found = torch.tensor([0.9, 0.1, 0.0]), torch.tensor([0.5, 0.5, 0.0])
    # 0.9 ln(0.9 / 0.5) + 0.1 ln(0.1 / 0.5)
    assert _divergence(wanted, found).item() == pytest.approx(0.36806, abs=1e-4)
    # The square roots of 0.9 and 0.1 are as 3 to 1, so this is 4 (0.75 ln(0.75 / 0.5) + 0.25 ln(0.25 / 0.5)).
    assert _divergence(wanted, found, temperature=2).item() == pytest.approx(0.52325, abs=1e-4)
