"""Trains the network of `ebert-judge`, and exports it."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer

from shelftalk.core.system import Job
from shelftalk.data.listings.product import Listings
from shelftalk.nn.encoder.loading import load_encoder, max_positions, save_blueprint
from shelftalk.nn.export.classifier_runtime import ExportedClassifier
from shelftalk.nn.export.classifier_tracing import export
from shelftalk.nn.networks.classifier import collate
from shelftalk.nn.networks.classifier_example import ClassifierExample
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import PeakRates, fine_tune
from shelftalk.tasks.quality.systems.ebert_judge.examples import EACH_ISSUE, ExampleMaker
from shelftalk.tasks.quality.systems.ebert_judge.network import MarkedBert
from shelftalk.tasks.quality.systems.ebert_judge.settings import EbertJudgeSettings


class TrainedNetwork:
    """It predicts as its stored version will, so the confidence is calibrated for what is served."""

    def __init__(self, in_torch: MarkedBert, tokenizer: Tokenizer, typical: Sequence[Batch]) -> None:
        """The `typical` training batches set the scales of the int8 layers."""
        self._in_torch = in_torch
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            export(in_torch, typical, folder)
            self.classifier = ExportedClassifier(folder)
            # A graph of over 2 GB has its weights in files beside it.
            self._exported = {file.name: file.read_bytes() for file in folder.iterdir()}
        self.tokenizer = tokenizer
        self.max_positions = max_positions(in_torch.encoder)

    def save(self, folder: Path) -> None:
        save_blueprint(self._in_torch.encoder, self.tokenizer, folder)
        self._in_torch.save_weights(folder)
        for name, content in self._exported.items():
            (folder / name).write_bytes(content)


def train_network(job: Job, features: Sequence[str], settings: EbertJudgeSettings) -> TrainedNetwork:
    torch.manual_seed(job.seed)
    encoder, tokenizer = load_encoder(job.encoder, settings.dropout)
    maker = ExampleMaker(tokenizer, features, min(settings.max_pieces, max_positions(encoder)))
    together = maker.make(job.train)
    alone = maker.make([{**item, "listings": Listings([item])} for item in job.train])

    network = MarkedBert(encoder, len(features), settings)
    network.standardize_by(together)
    issues = torch.tensor([example.targets[EACH_ISSUE] for example in together])
    network.taught = (issues == 1).any(dim=0)

    def draw_epoch(rng: random.Random) -> list[ClassifierExample]:
        return [alone[at] if rng.random() < settings.alone else together[at] for at in range(len(together))]

    data = Data(draw_epoch, len(together), maker.make(job.val), collate)
    fine_tune(network, encoder, PeakRates(settings.encoder_rate, settings.head_rate), data, settings.training, job)
    return TrainedNetwork(network, tokenizer, data.typical_batches())
