"""The public way into the loop that trains Shelftalk's own networks. It keeps that loop's types internal."""

from collections.abc import Callable, Sequence, Sized
from typing import TypeVar

from torch import Tensor, nn

from shelftalk.core.system import Job
from shelftalk.nn.network import WEIGHT_DECAY, Network, ParameterGroup
from shelftalk.nn.settings import Training
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training import loop
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.schedules import triangle

Example = TypeVar("Example", bound=Sized)


class _WithLoss(Network):
    def __init__(self, network: nn.Module, loss: Callable[[Batch], Tensor]) -> None:
        super().__init__()
        self.network = network
        self.loss = loss

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        return {"loss": self.loss(batch)}


def train_network(
    network: nn.Module,
    job: Job,
    training: Training,
    *,
    train: Sequence[Example],
    val: Sequence[Example],
    collate: Callable[[Sequence[Example]], dict[str, Tensor]],
    loss: Callable[[dict[str, Tensor]], Tensor],
    rate: float,
) -> None:
    """Trains `network` in place on the job's hardware, with curves and checkpoints. It ends on the CPU, in eval mode.

    `collate` makes a batch of examples whose `len` is alike, and `loss` runs the network on that batch.
    The learning rate rises to `rate`, and then falls to nothing.
    """
    trained = _WithLoss(network, loss)
    data = Data.fixed(list(train), val, collate)
    schedule = triangle(rate, data.steps(training))
    group = ParameterGroup("network", trained.trainable_parameters(), schedule, WEIGHT_DECAY)
    loop.train(trained, [group], data, training, job)
    trained.ready()
