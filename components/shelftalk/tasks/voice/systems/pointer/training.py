"""Trains the network of `ebert-pointer`."""

import torch

from shelftalk.core.system import Job
from shelftalk.nn.encoder.loading import load_encoder, max_positions
from shelftalk.nn.encoder.pruning import narrow
from shelftalk.nn.pointer.building import TrainedPointer, build_network
from shelftalk.nn.pointer.covering import collate
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import PeakRates, fine_tune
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
    network = build_network(encoder, settings.network_spec(closed))
    fine_tune(network, encoder, PeakRates(settings.encoder_rate, settings.decoder_rate), data, settings.training, job)
    return TrainedPointer(network, tokenizer, typical)
