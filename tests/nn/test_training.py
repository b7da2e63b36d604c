import copy
import itertools
import os
import stat
from functools import partial

import pytest
import torch
from torch import nn

from shelftalk.common.errors import InputError
from shelftalk.nn.encoder.loading import load_encoder
from shelftalk.nn.layers.decoder import TransformerDecoder, sinusoids
from shelftalk.nn.network import ParameterGroup
from shelftalk.nn.settings import DecoderSize, Hardware, Training
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import train
from shelftalk.nn.training.processes import in_processes
from shelftalk.nn.training.schedules import noam, triangle
from shelftalk.nn.training.setup import TrainingSetup
from tests.helpers import Curves
from tests.nn.line import Line, fit_line, points

CPU = Hardware(accelerator="cpu")


def test_the_papers_schedule():
    rate = noam(2e-4, 2_000)
    assert [rate(1), rate(2_000), rate(8_000)] == pytest.approx([2.2361e-9, 4.4721e-6, 2.2361e-6], rel=1e-4)


def test_the_triangle_schedule():
    assert [triangle(1.0, 9, 2 / 9)(step) for step in (1, 2, 6, 9)] == pytest.approx([0.5, 1, 0.5, 0.125])


@pytest.mark.parametrize("clip, precision", [(None, "32-true"), (0.5, "32-true"), (0.5, "bf16-mixed")])
def test_two_groups_train_exactly_like_two_adam_optimizers(clip, precision):
    data, network = points([(1.0, 3.0), (2.0, 5.0)], [(3.0, 7.0)]), Line()
    by_hand = copy.deepcopy(network)
    schedules = {"slope": noam(0.5, 3), "offset": noam(0.1, 8)}
    groups = [ParameterGroup(name, [getattr(network, name)], schedule) for name, schedule in schedules.items()]
    training = Training(steps=12, examples_per_batch=2, keep="last", clip_gradients=clip)
    train(network, groups, data, training, TrainingSetup(Hardware(accelerator="cpu", precision=precision), 0, Curves()))

    adams = {name: torch.optim.Adam([getattr(by_hand, name)], eps=1e-9) for name in schedules}
    for step, batch in enumerate(itertools.islice(data.train_batches(2, 0), 12), start=1):
        by_hand.zero_grad()
        by_hand.losses(batch)["loss"].backward()
        if clip:
            nn.utils.clip_grad_norm_(by_hand.parameters(), clip)
        for name, adam in adams.items():
            adam.param_groups[0]["lr"] = schedules[name](step)
            adam.step()
    torch.testing.assert_close(network.state_dict(), by_hand.state_dict())


def test_the_best_weights_on_validation_are_kept():
    # On its way to 10, the offset passes the 1 that validation wants.
    network, curves = Line(), Curves()
    training = Training(steps=31, validate_every=2)
    group = ParameterGroup("all", [network.offset], lambda _: 0.1)
    kept = train(network, [group], points([(0.0, 10.0)], [(0.0, 1.0)]), training, TrainingSetup(CPU, 0, curves))
    assert network.offset.item() == pytest.approx(1, abs=0.05)
    assert kept["val_loss"] == min(value for _, value in curves["val_loss"])
    assert [step for step, _ in curves["val_loss"]] == [*range(2, 31, 2), 31]


def test_a_loss_that_is_not_a_number_stops_training():
    network, data = Line(), points([(1.0, float("nan"))], [(1.0, 1.0)])
    with pytest.raises(FloatingPointError, match="nan at step 1"):
        train(
            network,
            [ParameterGroup("all", [network.slope], lambda _: 0.1)],
            data,
            Training(steps=3),
            TrainingSetup(CPU, 0, Curves()),
        )


class StopsAtStep9(Curves):
    def log_metrics(self, metrics, step=0):
        if step == 9:
            raise InterruptedError


@pytest.mark.parametrize(("optimizer", "keep"), [("adam", "last"), ("adam", "best"), ("adagrad", "last")])
def test_a_training_that_is_resumed_ends_as_one_that_never_stopped(optimizer, keep, tmp_path):
    training = Training(steps=14, examples_per_batch=4, validate_every=4, keep=keep, optimizer=optimizer)

    def fit(logger, checkpoint=tmp_path / "state.safetensors"):
        return fit_line(training, TrainingSetup(CPU, 0, logger, checkpoint=checkpoint), dropout=0.3)

    with pytest.raises(InterruptedError):
        fit(StopsAtStep9())
    assert fit(resumed := Curves()) == fit(Curves(), checkpoint=None) == fit(finished := Curves())
    assert [step for step, _ in resumed["train_loss"]] == [9, 10, 11, 12, 13, 14]
    assert not finished


@pytest.mark.parametrize(("umask", "mode"), [(0o002, 0o664), (0o027, 0o640)])
def test_a_checkpoint_follows_the_umask(umask, mode, tmp_path):
    checkpoint = tmp_path / "state.safetensors"
    before = os.umask(umask)
    try:
        fit_line(Training(steps=2, validate_every=1), TrainingSetup(CPU, 0, Curves(), checkpoint=checkpoint))
    finally:
        os.umask(before)
    assert stat.S_IMODE(checkpoint.stat().st_mode) == mode


def test_two_processes_learn_what_one_does_and_write_one_checkpoint(tmp_path):
    work, curves = partial(fit_line, Training(steps=6, examples_per_batch=4, validate_every=3, keep="last")), Curves()
    run = TrainingSetup(Hardware(accelerator="cpu", devices=2), 0, curves, checkpoint=tmp_path / "state.safetensors")
    assert in_processes(work, run) == pytest.approx(work(TrainingSetup(CPU, 0, alone := Curves())), rel=1e-4)
    assert [step for step, _ in curves["train_loss"]] == [1, 2, 3, 4, 5, 6]
    assert curves["train_loss"][0] != alone["train_loss"][0]  # it saw half of the batch
    assert [file.name for file in tmp_path.iterdir()] == ["state.safetensors"]


def test_a_worker_that_fails_ends_the_training_with_its_cause():
    # With this seed, the second process gets the point that is no number.
    work = partial(fit_line, Training(steps=3, examples_per_batch=2), xs=[float("nan"), 1.0])
    with pytest.raises(FloatingPointError, match="nan at step 1"):
        in_processes(work, TrainingSetup(Hardware(accelerator="cpu", devices=2), 1, Curves()))


def test_an_epoch_holds_every_example_once():
    examples = [[at] * (1 + at % 7) for at in range(100)]
    batches = Data(lambda _: examples, 100, [], list).train_batches(5, seed=0)
    assert sorted(example for batch in itertools.islice(batches, 20) for example in batch) == examples


@torch.no_grad()
def test_the_decoder_equals_torchs_own():
    torch.manual_seed(0)
    ours = TransformerDecoder(DecoderSize(layers=1, width=8, heads=2, feed_forward=16, dropout=0), 8)
    theirs = nn.TransformerDecoderLayer(8, 2, 16, dropout=0, activation="gelu", batch_first=True, norm_first=True)
    layer = ours.layers[0]
    for mine, other in ((layer.own, theirs.self_attn), (layer.cross, theirs.multihead_attn)):
        other.in_proj_weight.copy_(torch.cat([mine.query.weight, mine.key_value.weight]))
        other.in_proj_bias.copy_(torch.cat([mine.query.bias, mine.key_value.bias]))
        other.out_proj.load_state_dict(mine.out.state_dict())
    theirs.linear1, theirs.linear2 = layer.feed_forward[0], layer.feed_forward[2]
    inputs, memory = torch.randn(2, 5, 8), torch.randn(2, 4, 8)
    real = torch.tensor([[True] * 4, [True, True, False, False]])
    causal = nn.Transformer.generate_square_subsequent_mask(5)
    expected = theirs(inputs + sinusoids(0, 5, 8, inputs.device), memory, causal, memory_key_padding_mask=~real)
    torch.testing.assert_close(ours(inputs, ours.start(memory, real))[0], ours.norm(expected))


def test_an_encoder_that_cannot_be_loaded_is_an_input_error(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    for name, cause in ((str(tmp_path), "of the type 'gpt2'"), (str(tmp_path / "missing"), "cannot load the encoder")):
        with pytest.raises(InputError, match=cause):
            load_encoder(name, 0.1)
