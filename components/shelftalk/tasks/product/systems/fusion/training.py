"""Trains the network of `ebert-fusion`."""

import random
from collections.abc import Sequence

import torch

from shelftalk.core.system import Job
from shelftalk.data.listings.product import Listings
from shelftalk.data.rows import Row
from shelftalk.nn.encoder.loading import load_encoder, max_positions
from shelftalk.nn.pointer.building import TrainedPointer, build_network
from shelftalk.nn.pointer.example import StyledExample
from shelftalk.nn.pointer.styled import collate
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import PeakRates, fine_tune
from shelftalk.tasks.product.systems.fusion.examples import StyledExampleMaker
from shelftalk.tasks.product.systems.fusion.settings import FusionSettings
from shelftalk.tasks.product.systems.fusion.styles import Style
from shelftalk.tasks.product.systems.fusion.summary import summary_of

_FEWEST_LISTINGS = 2  # that a product keeps, and needs to get strays
_LISTINGS_PER_STRAY = 5


def train_fusion(job: Job, settings: FusionSettings) -> tuple[TrainedPointer, Style]:
    torch.manual_seed(job.seed)
    summaries = [summary_of(item["listings"]) for item in job.train]
    titles = [item["product_title"] for item in job.train]
    sources = [[atom.text for atom in summary.atoms] for summary in summaries]
    style = Style.learn(list(zip(titles, sources, strict=True)), settings.fewest_uses)

    encoder, tokenizer = load_encoder(job.encoder, settings.encoder_dropout)
    maker = StyledExampleMaker(tokenizer, style, min(settings.max_pieces, max_positions(encoder)))
    unvaried = [maker.make(summary, title) for summary, title in zip(summaries, titles, strict=True)]

    def draw_epoch(rng: random.Random) -> list[StyledExample]:
        examples = []
        for item, example in zip(job.train, unvaried, strict=True):
            listings = _varied(item["listings"], job.train, settings, rng)
            examples.append(maker.make(summary_of(listings), item["product_title"]) if listings else example)
        return examples

    val = [maker.make(summary_of(item["listings"]), item["product_title"]) for item in job.val]
    data = Data(draw_epoch, len(unvaried), val, collate)
    network = build_network(encoder, settings.network_spec(style))
    fine_tune(network, encoder, PeakRates(settings.encoder_rate, settings.decoder_rate), data, settings.training, job)
    return TrainedPointer(network, tokenizer, data.typical_batches()), style


def _varied(listings: Listings, others: Sequence[Row], settings: FusionSettings, rng: random.Random) -> Listings | None:
    """The product with fewer listings, or with some of other products. None if it stays as it is."""
    rows = listings.rows
    if len(rows) > _FEWEST_LISTINGS and rng.random() < settings.thin_out:
        rows = rng.sample(rows, rng.randint(_FEWEST_LISTINGS, len(rows) - 1))
    if len(rows) >= _FEWEST_LISTINGS and rng.random() < settings.strays:
        count = 1 + len(rows) // _LISTINGS_PER_STRAY
        rows = rows + [_any_listing(others, rng) for _ in range(count)]
    return None if rows is listings.rows else Listings(rows)


def _any_listing(products: Sequence[Row], rng: random.Random) -> dict[str, str]:
    listings: Listings = rng.choice(products)["listings"]
    return rng.choice(listings.rows)
