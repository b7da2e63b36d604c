"""The Lightning module of every network."""

import math
from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from statistics import fmean
from typing import Any

import lightning
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from shelftalk.common.progress import Progress
from shelftalk.nn.network import Network, ParameterGroup
from shelftalk.nn.settings import Training
from shelftalk.nn.tensor_files import copied
from shelftalk.nn.tensors import Batch, row_count
from shelftalk.nn.training.checkpoint import Checkpoint
from shelftalk.nn.training.setup import TrainingSetup

_POINTS_PER_CURVE = 100
_SHORT_INPUT = 128  # tokens


class Learner(lightning.LightningModule):
    def __init__(
        self, network: Network, groups: list[ParameterGroup], steps: int, training: Training, setup: TrainingSetup
    ) -> None:
        super().__init__()
        self.network = network
        self.groups = groups
        self.steps = steps
        self.settings = training
        self.training_setup = setup
        self.checkpoint = Checkpoint()
        if setup.checkpoint and setup.checkpoint.exists():
            self.checkpoint = Checkpoint.load(setup.checkpoint)
        self.done_before = self.checkpoint.step  # Lightning counts from zero again
        self._train_values: defaultdict[str, list[float]] = defaultdict(list)  # since the curves' last point
        self._val_values: defaultdict[str, list[float]] = defaultdict(list)  # one for each batch
        self._val_batch_sizes: list[int] = []
        self._progress = Progress("step", steps, done_before=self.done_before)

    def configure_optimizers(self) -> Any:
        self.optimizer = self._new_optimizer()
        if self.done_before:
            self.checkpoint.restore(self.optimizer)
        rates: list[Any] = [partial(self._next_rate, group) for group in self.groups]
        scheduler = torch.optim.lr_scheduler.LambdaLR(self.optimizer, rates)
        return {"optimizer": self.optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": "step"}}

    def _new_optimizer(self) -> torch.optim.Optimizer:
        """Its rate is 1, because the scheduler multiplies that by each group's own."""
        # Neither optimizer keeps state across weights, so each group is an optimizer of its own in all but name.
        groups = [{"params": group.parameters, "weight_decay": group.weight_decay} for group in self.groups]
        if self.settings.optimizer == "adagrad":
            return torch.optim.Adagrad(groups, lr=1.0, initial_accumulator_value=0.1)
        # In 16-mixed, a fused optimizer's gradients would still be scaled when they are clipped.
        return torch.optim.AdamW(groups, lr=1.0, eps=1e-9, fused=self.trainer.precision != "16-mixed")

    def _next_rate(self, group: ParameterGroup, done_in_this_run: int) -> float:
        return group.schedule(self.done_before + done_in_this_run + 1)

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        """Lightning's own clipping refuses a fused optimizer even in bf16-mixed, where nothing is scaled."""
        if self.settings.clip_gradients:
            nn.utils.clip_grad_norm_(self.parameters(), self.settings.clip_gradients)

    def training_step(self, batch: Batch) -> Tensor:
        step = self.done_before + self.global_step + 1
        self.checkpoint.step = step
        with _fastest_attention(batch):
            losses = self.network.losses(batch)
        for name, value in losses.items():
            self._train_values[f"train_{name}"].append(value.item())
        loss = self._train_values["train_loss"][-1]
        self._check_finite(loss, "loss")
        if step % math.ceil(self.steps / _POINTS_PER_CURVE) == 0 or step == self.steps:
            self._log_curves(step)
        self._progress.reached(step, f", loss {loss:.3f}")
        return losses["loss"]

    def _log_curves(self, step: int) -> None:
        means = {name: fmean(values) for name, values in self._train_values.items()}
        rates = {f"rate_{group.name}": group.schedule(step) for group in self.groups}
        self.training_setup.logger.log_metrics(means | rates, step)
        self._train_values.clear()

    def validation_step(self, batch: Batch) -> None:
        for name, value in self.network.losses(batch).items():
            self._val_values[f"val_{name}"].append(value.item())
        self._val_batch_sizes.append(row_count(batch))

    def on_validation_epoch_end(self) -> None:
        metrics = {name: fmean(values, weights=self._val_batch_sizes) for name, values in self._val_values.items()}
        self._val_values.clear()
        self._val_batch_sizes.clear()
        self._check_finite(metrics["val_loss"], "validation loss")
        self.training_setup.logger.log_metrics(metrics, self.checkpoint.step)
        self._keep_if_better(metrics)
        if self.training_setup.checkpoint and self.trainer.is_global_zero:
            self.checkpoint.take(self.network, self.optimizer)
            self.checkpoint.save(self.training_setup.checkpoint)

    def _keep_if_better(self, metrics: dict[str, float]) -> None:
        if self.settings.keep == "last":
            self.checkpoint.kept_metrics = metrics
        elif metrics["val_loss"] < self.checkpoint.kept_metrics.get("val_loss", math.inf):
            self.checkpoint.kept_metrics = metrics
            self.checkpoint.best_weights = copied(self.network.state_dict())

    def _check_finite(self, loss: float, name: str) -> None:
        if math.isfinite(loss):
            return
        broken = [part for part, weights in self.network.named_parameters() if not weights.isfinite().all()]
        cause = f"the weights {broken[0]} have overflowed" if broken else "the weights are finite, but a sum overflowed"
        cure = "lower the learning rates"
        if "16" in self.trainer.precision:
            cure += ", or use 32-true precision"
        raise FloatingPointError(f"the {name} is {loss} at step {self.checkpoint.step}: {cause}; {cure}")


def _fastest_attention(batch: Batch) -> AbstractContextManager[None]:
    """In bf16 on a CPU, the fused kernel is up to four times slower than plain products on short inputs."""
    is_short = all(length <= _SHORT_INPUT for tensor in batch.values() for length in tensor.shape[1:])
    return sdpa_kernel(SDPBackend.MATH) if is_short and torch.is_autocast_enabled("cpu") else nullcontext()
