"""Every network trains, saves, loads and predicts in each precision, and answers the same on a machine with a GPU."""

import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file
from torch import nn

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.nn.layers.lstm import run_lstm
from shelftalk.nn.network import WEIGHTS
from shelftalk.nn.networks.recurrent import Recurrent, RecurrentSize
from shelftalk.nn.settings import Hardware
from shelftalk.nn.training.checkpoint import Checkpoint
from shelftalk.tasks.table import TASKS
from shelftalk.training.pretraining.descriptions import choose_descriptions
from shelftalk.training.pretraining.phases import train_encoder
from shelftalk_flows.config import load_config
from tests.helpers import job

SMOKE = load_config("smoke")
# One of each kind of network. The other systems are subclasses of these.
NETWORKS = [
    ("voice", "ptrnet"),
    ("voice", "ebert"),
    ("voice", "ebert-pointer"),
    ("product", "ebert-fusion"),
    ("quality", "bilstm-features"),
    ("quality", "ebert-judge"),
]


def show_a_gpu(monkeypatch):
    """Where there is none, torch then fails at any attempt to use it."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(shutil, "which", lambda name: f"/usr/bin/{name}")


@pytest.mark.parametrize(("task_name", "name"), NETWORKS)
def test_a_version_trained_in_mixed_precision_answers_the_same_beside_a_gpu(
    task_name, name, sample, offers, tiny_bert, lexicon, tmp_path, monkeypatch
):
    task, rows = TASKS[task_name], sample[:8] if task_name == "voice" else offers[:24]
    work = replace(job(task.examples(rows), tiny_bert), hardware=Hardware(accelerator="cpu", precision="bf16-mixed"))
    settings = SMOKE.system_settings(task, name)
    with monkeypatch.context() as patch:
        show_a_gpu(patch)
        Model(task, name, task.system(name).fit(work, settings), settings, lexicon).save(tmp_path)
        beside_a_gpu = Model.load(tmp_path, TASKS, probe=False).system.predict(task.items(rows))
    assert Model.load(tmp_path, TASKS, probe=False).system.predict(task.items(rows)) == beside_a_gpu
    assert {each.dtype for each in load_file(tmp_path / WEIGHTS).values()} <= {torch.float32, torch.bool}


def test_pretraining_in_mixed_precision_stores_float32(sample, tiny_bert, tmp_path):
    run = job([], tiny_bert, precision="bf16-mixed")
    train_encoder(choose_descriptions(sample[:100]), tiny_bert, SMOKE.pretraining, tmp_path, run)
    assert {each.dtype for each in load_file(tmp_path / "model.safetensors").values()} == {torch.float32}


@pytest.mark.parametrize("precision", ["bf16-true", "16-true", "64-true", "64", "transformer-engine", "fast"])
def test_a_precision_that_changes_the_weights_type_is_refused_with_the_settings(precision):
    with pytest.raises(InputError, match=f"setting hardware.precision: .*'{precision}'.*bf16-mixed"):
        load_config("smoke", [f"hardware.precision={precision}"])


@pytest.mark.parametrize("precision", [32, 16, "bf16", "16-mixed"])
def test_lightnings_other_names_are_accepted(precision):
    assert Hardware.parse({"precision": precision}).precision == str(precision)


def test_an_lstm_keeps_to_float32_in_mixed_precision():
    lstm, inputs = nn.LSTM(4, 4, batch_first=True), torch.randn(2, 3, 4)
    with torch.autocast("cpu", torch.bfloat16):
        outputs, _ = run_lstm(lstm, inputs, torch.ones(2, 3, dtype=torch.bool))
    torch.testing.assert_close(outputs, lstm(inputs)[0])


def as_on_cuda():
    """cuDNN makes an LSTM's weights views of one buffer."""
    network = Recurrent(10, RecurrentSize(embedding=4, width=4), copies=True)
    weights = list(network.encoder.parameters())
    nn.utils.vector_to_parameters(nn.utils.parameters_to_vector(weights), weights)
    assert len({each.untyped_storage().data_ptr() for each in weights}) == 1
    return network


def test_weights_that_share_a_buffer_are_saved_and_loaded(tmp_path):
    network = as_on_cuda()
    network.save_weights(tmp_path)
    torch.testing.assert_close(as_on_cuda().load_weights(tmp_path).state_dict(), network.state_dict())

    checkpoint = Checkpoint()
    checkpoint.take(network, torch.optim.Adagrad(network.parameters()))
    checkpoint.save(tmp_path / "checkpoint")
    torch.testing.assert_close(Checkpoint.load(tmp_path / "checkpoint").weights, network.state_dict())
