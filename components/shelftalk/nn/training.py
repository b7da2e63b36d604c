"""The Lightning module and the training loop of every network."""

import logging
import math
import warnings
from collections import defaultdict
from statistics import fmean
from typing import Any, Protocol

import lightning
import torch
from lightning.fabric.utilities.exceptions import MisconfigurationException
from torch import Tensor, nn

from shelftalk.errors import InputError
from shelftalk.nn.batches import Data
from shelftalk.nn.memory import keep_freed_memory
from shelftalk.nn.network import Group, Network
from shelftalk.nn.schedules import triangle
from shelftalk.nn.settings import Hardware, Training
from shelftalk.nn.tensors import Batch
from shelftalk.progress import Counter, Logger

_POINTS_PER_CURVE = 100


class Run(Protocol):
    @property
    def hardware(self) -> Hardware: ...
    @property
    def seed(self) -> int: ...
    @property
    def logger(self) -> Logger: ...


class Learner(lightning.LightningModule):
    def __init__(self, network: Network, groups: list[Group], steps: int, training: Training, logger: Logger) -> None:
        super().__init__()
        self.network, self.groups, self.steps, self.keep, self.report = network, groups, steps, training.keep, logger
        self.kept_metrics: dict[str, float] = {}
        self.best_weights: dict[str, Tensor] | None = None
        self._recent: defaultdict[str, list[float]] = defaultdict(list)
        self._val: list[tuple[dict[str, Tensor], int]] = []
        self._counter = Counter("step", steps)

    def configure_optimizers(self) -> Any:
        # Adam keeps no state across weights, so each group is an optimizer of its own in all but name.
        groups = [{"params": g.parameters, "weight_decay": g.weight_decay} for g in self.groups]
        # Lightning cannot clip the gradients of a fused optimizer in mixed precision.
        optimizer = torch.optim.AdamW(groups, lr=1.0, eps=1e-9, fused="mixed" not in self.trainer.precision)
        rates: list[Any] = [lambda done, group=group: group.schedule(done + 1) for group in self.groups]
        scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, rates)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": "step"}}

    def training_step(self, batch: Batch) -> Tensor:
        step = self.global_step + 1
        losses = self.network.losses(batch)
        for name, value in losses.items():
            self._recent[f"train_{name}"].append(value.item())
        loss = self._recent["train_loss"][-1]
        if not math.isfinite(loss):
            raise FloatingPointError(f"the loss is {loss} at step {step}: lower the learning rates")
        if step % math.ceil(self.steps / _POINTS_PER_CURVE) == 0 or step == self.steps:
            means = {name: fmean(values) for name, values in self._recent.items()}
            self.report.log_metrics(means | {f"rate_{g.name}": g.schedule(step) for g in self.groups}, step)
            self._recent.clear()
        self._counter.reached(step, f", loss {loss:.3f}")
        return losses["loss"]

    def validation_step(self, batch: Batch) -> None:
        self._val.append((self.network.losses(batch), len(next(iter(batch.values())))))

    def on_validation_epoch_end(self) -> None:
        sizes = [size for _, size in self._val]
        metrics = {f"val_{name}": fmean([v[name].item() for v, _ in self._val], sizes) for name in self._val[0][0]}
        self._val.clear()
        self.report.log_metrics(metrics, self.global_step)
        if self.keep == "last":
            self.kept_metrics = metrics
        elif metrics["val_loss"] < self.kept_metrics.get("val_loss", math.inf):
            self.kept_metrics = metrics
            self.best_weights = {
                name: value.detach().cpu().clone() for name, value in self.network.state_dict().items()
            }


def train(
    network: Network,
    groups: list[Group],
    data: Data[Any],
    training: Training,
    hardware: Hardware,
    seed: int,
    logger: Logger,
) -> dict[str, float]:
    """Train `network` in place. Returns the validation metrics of the weights that it is left with."""
    keep_freed_memory()
    steps = data.steps(training)
    learner = Learner(network.train(), groups, steps, training, logger)
    val = data.val_batches(training.examples_per_batch)
    trainer = _trainer(steps, training, hardware)
    with warnings.catch_warnings():
        # Lightning's advice about loader workers and its own deprecations is nothing a user can act on.
        warnings.filterwarnings("ignore", module="lightning")
        trainer.fit(learner, data.train_batches(training.examples_per_batch, seed), [_Batches(val)])
        if steps % training.validate_every:
            trainer.validate(learner, [_Batches(val)], verbose=False)
    if learner.best_weights:
        network.load_state_dict(learner.best_weights)
    return learner.kept_metrics


def fine_tune(
    network: Network, encoder: nn.Module, rates: tuple[float, float], data: Data[Any], training: Training, run: Run
) -> None:
    """`rates` are the peaks for the pretrained `encoder` and for the rest. The network is left ready to predict."""
    steps = data.steps(training)
    parts = zip(("encoder", "decoder"), network.split_parameters(encoder), rates, strict=True)
    groups = [Group(name, weights, triangle(rate, steps), weight_decay=0.01) for name, weights, rate in parts]
    train(network, groups, data, training, run.hardware, run.seed, run.logger)
    network.ready()


class _Batches:
    """Lightning would take a plain list for a list of loaders."""

    def __init__(self, batches: list[Batch]) -> None:
        self._batches = batches

    def __iter__(self) -> Any:
        return iter(self._batches)


def _trainer(steps: int, training: Training, hardware: Hardware) -> lightning.Trainer:
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    precision: Any = hardware.precision
    try:
        return lightning.Trainer(
            accelerator=hardware.accelerator,
            devices=1,
            precision=precision,
            max_steps=steps,
            val_check_interval=training.validate_every,
            check_val_every_n_epoch=None,
            gradient_clip_val=training.clip_gradients,
            num_sanity_val_steps=0,
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
    except (ValueError, MisconfigurationException) as error:
        raise InputError(f"setting hardware: {error}") from None
