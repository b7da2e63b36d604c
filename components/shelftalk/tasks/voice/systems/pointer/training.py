"""Trains the network of `ebert-pointer`."""

from collections.abc import Sequence

import torch

from shelftalk.common.progress import tell
from shelftalk.core.system import Job
from shelftalk.nn.encoder.loading import copy_encoder, load_encoder, max_positions
from shelftalk.nn.encoder.pruning import narrow
from shelftalk.nn.pointer.building import TrainedPointer
from shelftalk.nn.pointer.covering import CoveringPointer, collate
from shelftalk.nn.pointer.distillation import Distillation
from shelftalk.nn.pointer.example import PlannedExample
from shelftalk.nn.tensors import Batch
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import PeakRates, fine_tune
from shelftalk.nn.training.memory import release_memory
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.tasks.voice.systems.pointer.examples import ExampleMaker
from shelftalk.tasks.voice.systems.pointer.settings import PointerSettings
from shelftalk.tasks.voice.systems.pointer.training_set import TrainingSet


def train_pointer(job: Job, closed: list[str], settings: PointerSettings) -> TrainedPointer:
    assert settings.cover
    torch.manual_seed(job.seed)
    encoder, tokenizer = load_encoder(job.encoder, settings.encoder_dropout, settings.encoder_layers)
    maker = ExampleMaker(tokenizer, closed, min(settings.max_pieces, max_positions(encoder)))
    examples = TrainingSet(job, maker, settings.vary, settings.cover.extra_words)
    data = Data(examples.draw_epoch, len(examples), examples.val, collate)
    typical = data.typical_batches()
    narrow(encoder, settings.encoder_feed_forward, typical)
    network = CoveringPointer(encoder, settings.full_spec(closed))
    fine_tune(network, encoder, _rates(settings), data, settings.training, job)
    if settings.student:
        network = _distill(network, data, typical, closed, settings, job)
    return TrainedPointer(network, tokenizer, typical)


def _distill(
    full: CoveringPointer,
    data: Data[PlannedExample],
    typical: Sequence[Batch],
    closed: list[str],
    settings: PointerSettings,
    setup: TrainingSetup,
) -> CoveringPointer:
    """The student's encoder starts as a part of the full network's, and its decoder from nothing."""
    assert settings.student
    tell("  training the student")
    full.zero_grad()
    release_memory()
    torch.manual_seed(setup.seed)  # the same after a full training as after its checkpoint
    encoder = copy_encoder(full.encoder, dropout=0, layers=settings.student.encoder_layers)
    narrow(encoder, settings.student.encoder_feed_forward, typical)
    student = CoveringPointer(encoder, settings.served_spec(closed))
    student.features.load_state_dict(full.features.state_dict())
    both = Distillation(student, full, settings.student.noise)
    fine_tune(both, encoder, _rates(settings), data, settings.training, setup.for_phase("student"))
    return student


def _rates(settings: PointerSettings) -> PeakRates:
    return PeakRates(settings.encoder_rate, settings.decoder_rate)
