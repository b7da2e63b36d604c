"""The Lightning module and the training loop of every network."""

import math
import warnings
from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext
from statistics import fmean
from typing import Any

import lightning
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from shelftalk.common.progress import Progress, tell
from shelftalk.nn.network import Group, Network
from shelftalk.nn.settings import Training
from shelftalk.nn.tensor_files import copied
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.checkpoint import Checkpoint
from shelftalk.nn.training.memory import keep_freed_memory
from shelftalk.nn.training.processes import make_trainer, place
from shelftalk.nn.training.schedules import triangle
from shelftalk.nn.training.setup import TrainingSetup

_POINTS_PER_CURVE = 100
_SHORT_INPUT = 128


def _fastest_attention(batch: Batch) -> AbstractContextManager[None]:
    """In bf16 on a CPU, the fused kernel is up to four times slower than plain products on short inputs."""
    short = all(max(tensor.shape[1:], default=0) <= _SHORT_INPUT for tensor in batch.values())
    return sdpa_kernel(SDPBackend.MATH) if short and torch.is_autocast_enabled("cpu") else nullcontext()


class Learner(lightning.LightningModule):
    def __init__(
        self, network: Network, groups: list[Group], steps: int, training: Training, setup: TrainingSetup
    ) -> None:
        super().__init__()
        self.network = network
        self.groups = groups
        self.steps = steps
        self.settings = training
        self.training_setup = setup
        self.reached = (
            Checkpoint.load(setup.checkpoint) if setup.checkpoint and setup.checkpoint.exists() else Checkpoint()
        )
        self.done_before = self.reached.step
        self._recent: defaultdict[str, list[float]] = defaultdict(list)
        self._val: list[tuple[dict[str, Tensor], int]] = []
        self._counter = Progress("step", steps, done_before=self.done_before)

    def configure_optimizers(self) -> Any:
        # Neither optimizer keeps state across weights, so each group is an optimizer of its own in all but name.
        groups = [{"params": g.parameters, "weight_decay": g.weight_decay} for g in self.groups]
        if self.settings.optimizer == "adagrad":
            self.optimizer: torch.optim.Optimizer = torch.optim.Adagrad(groups, lr=1.0, initial_accumulator_value=0.1)
        else:
            # In 16-mixed, a fused optimizer's gradients would still be scaled when they are clipped.
            self.optimizer = torch.optim.AdamW(groups, lr=1.0, eps=1e-9, fused=self.trainer.precision != "16-mixed")
        if self.done_before:
            self.reached.restore(self.optimizer)
        rates: list[Any] = [lambda done, g=group: g.schedule(self.done_before + done + 1) for group in self.groups]
        scheduler = torch.optim.lr_scheduler.LambdaLR(self.optimizer, rates)
        return {"optimizer": self.optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": "step"}}

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        """Lightning's own clipping refuses a fused optimizer even in bf16-mixed, where nothing is scaled."""
        if self.settings.clip_gradients:
            nn.utils.clip_grad_norm_(self.parameters(), self.settings.clip_gradients)

    def training_step(self, batch: Batch) -> Tensor:
        step = self.reached.step = self.done_before + self.global_step + 1
        with _fastest_attention(batch):
            losses = self.network.losses(batch)
        for name, value in losses.items():
            self._recent[f"train_{name}"].append(value.item())
        loss = self._finite(self._recent["train_loss"][-1], "loss")
        if step % math.ceil(self.steps / _POINTS_PER_CURVE) == 0 or step == self.steps:
            means = {name: fmean(values) for name, values in self._recent.items()}
            self.training_setup.logger.log_metrics(
                means | {f"rate_{g.name}": g.schedule(step) for g in self.groups}, step
            )
            self._recent.clear()
        self._counter.reached(step, f", loss {loss:.3f}")
        return losses["loss"]

    def validation_step(self, batch: Batch) -> None:
        self._val.append((self.network.losses(batch), len(next(iter(batch.values())))))

    def on_validation_epoch_end(self) -> None:
        sizes, reached = [size for _, size in self._val], self.reached
        metrics = {f"val_{name}": fmean([v[name].item() for v, _ in self._val], sizes) for name in self._val[0][0]}
        self._val.clear()
        loss = self._finite(metrics["val_loss"], "validation loss")
        self.training_setup.logger.log_metrics(metrics, reached.step)
        if self.settings.keep == "last":
            reached.kept_metrics = metrics
        elif loss < reached.kept_metrics.get("val_loss", math.inf):
            reached.kept_metrics, reached.best_weights = metrics, copied(self.network.state_dict())
        if self.training_setup.checkpoint and self.trainer.is_global_zero:
            reached.take(self.network, self.optimizer)
            reached.save(self.training_setup.checkpoint)

    def _finite(self, value: float, name: str) -> float:
        if math.isfinite(value):
            return value
        broken = [place for place, weights in self.network.named_parameters() if not weights.isfinite().all()]
        cause = f"the weights {broken[0]} have overflowed" if broken else "the weights are finite, but a sum overflowed"
        cure = "lower the learning rates" + (", or use 32-true precision" if "16" in self.trainer.precision else "")
        raise FloatingPointError(f"the {name} is {value} at step {self.reached.step}: {cause}; {cure}")


def train(
    network: Network, groups: list[Group], data: Data[Any], training: Training, setup: TrainingSetup
) -> dict[str, float]:
    """Train `network` in place, from its checkpoint if there is one. Returns the kept weights' val metrics."""
    keep_freed_memory()
    steps, size = data.steps(training), training.examples_per_batch
    learner = Learner(network.train(), groups, steps, training, setup)
    if done := learner.done_before:
        tell(f"  going on from the checkpoint at step {done:,}")
        network.load_state_dict(learner.reached.weights)
    with warnings.catch_warnings():
        # Lightning's advice about loader workers and its own deprecations is nothing a user can act on.
        warnings.filterwarnings("ignore", module="lightning")
        trainer = make_trainer(
            setup.hardware,
            max_steps=steps - done,
            val_check_interval=training.validate_every,
            check_val_every_n_epoch=None,
            num_sanity_val_steps=0,
        )
        # Every process validates on all of it, so they agree on the best weights.
        val = [_Batches(data.val_batches(size))]
        if done < steps:
            trainer.fit(learner, data.train_batches(size, setup.seed, done, *place()), val)
            if steps % training.validate_every:
                trainer.validate(learner, val, verbose=False)
    if learner.reached.best_weights:
        network.load_state_dict(learner.reached.best_weights)
    return learner.reached.kept_metrics


def fine_tune(
    network: Network,
    encoder: nn.Module,
    rates: tuple[float, float],
    data: Data[Any],
    training: Training,
    setup: TrainingSetup,
) -> None:
    """`rates` are the peaks for the pretrained `encoder` and for the rest. The network is left ready to predict."""
    steps = data.steps(training)
    parts = zip(("encoder", "decoder"), network.split_parameters(encoder), rates, strict=True)
    groups = [Group(name, weights, triangle(rate, steps), weight_decay=0.01) for name, weights, rate in parts]
    train(network, groups, data, training, setup)
    network.ready()


class _Batches:
    """Lightning would take a plain list for a list of loaders."""

    def __init__(self, batches: list[Batch]) -> None:
        self._batches = batches

    def __iter__(self) -> Any:
        return iter(self._batches)
