"""Trains a network with Lightning, from the start or from its checkpoint."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from torch import nn

from shelftalk.common.progress import NoLogger, tell
from shelftalk.nn.network import WEIGHT_DECAY, Network, ParameterGroup
from shelftalk.nn.settings import Training
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.learner import Learner
from shelftalk.nn.training.memory import keep_freed_memory
from shelftalk.nn.training.processes import make_trainer, rank, world_size
from shelftalk.nn.training.schedules import triangle
from shelftalk.nn.training.setup import TrainingSetup


class PeakRates(NamedTuple):
    encoder: float  # for the pretrained weights
    rest: float


def train(
    network: Network, groups: list[ParameterGroup], data: Data[Any], training: Training, setup: TrainingSetup
) -> dict[str, float]:
    """Train `network` in place, from its checkpoint if there is one. Returns the kept weights' val metrics."""
    keep_freed_memory()
    steps = data.steps(training)
    batch_size = training.examples_per_batch
    learner = Learner(network.train(), groups, steps, training, setup)
    checkpoint = learner.checkpoint
    done = learner.done_before
    if done:
        tell(f"  going on from the checkpoint at step {done:,}")
        network.load_state_dict(checkpoint.weights)
    with _without_lightnings_advice():
        trainer = make_trainer(
            setup.hardware,
            max_steps=steps - done,
            val_check_interval=training.validate_every,
            check_val_every_n_epoch=None,
            num_sanity_val_steps=0,
        )
        train_batches = data.train_batches(batch_size, setup.seed, done, rank(), world_size())
        # Every process validates on all of it, so they agree on the best weights.
        val_loaders = [_Loader(data.val_batches(batch_size))]
        if done < steps:
            trainer.fit(learner, train_batches, val_loaders)
            if steps % training.validate_every:  # the last step had no validation
                trainer.validate(learner, val_loaders, verbose=False)
    if checkpoint.best_weights:
        network.load_state_dict(checkpoint.best_weights)
    return checkpoint.kept_metrics


def validate(network: Network, data: Data[Any], training: Training, setup: TrainingSetup) -> dict[str, float]:
    """The val metrics of `network` as it is. Nothing is logged or stored."""
    learner = Learner(network, [], 1, training, TrainingSetup(setup.hardware, setup.seed, NoLogger()))
    with _without_lightnings_advice():
        val_loader = _Loader(data.val_batches(training.examples_per_batch))
        make_trainer(setup.hardware).validate(learner, [val_loader], verbose=False)
    return learner.checkpoint.kept_metrics


def fine_tune(
    network: Network, encoder: nn.Module, rates: PeakRates, data: Data[Any], training: Training, setup: TrainingSetup
) -> None:
    """For a network with a pretrained `encoder` inside it. The network is left ready to predict."""
    steps = data.steps(training)
    in_encoder, in_the_rest = network.split_parameters(encoder)
    groups = [
        ParameterGroup("encoder", in_encoder, triangle(rates.encoder, steps), WEIGHT_DECAY),
        ParameterGroup("decoder", in_the_rest, triangle(rates.rest, steps), WEIGHT_DECAY),
    ]
    train(network, groups, data, training, setup)
    network.ready()


@contextmanager
def _without_lightnings_advice() -> Iterator[None]:
    """What it says of loader workers and its own deprecations is nothing a user can act on."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")
        yield


class _Loader:
    """Lightning would take a plain list of batches for a list of loaders."""

    def __init__(self, batches: list[Batch]) -> None:
        self._batches = batches

    def __iter__(self) -> Iterator[Batch]:
        return iter(self._batches)
