"""Masked words and next sentence, learned together."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import BertForPreTraining

from shelftalk.common.errors import InputError
from shelftalk.common.progress import Logger, NoLogger
from shelftalk.nn.encoder.loading import load_bert, load_whole_tokenizer
from shelftalk.nn.network import WEIGHT_DECAY, Network, ParameterGroup
from shelftalk.nn.settings import Training
from shelftalk.nn.tensors import IGNORE, Batch, accuracy
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import train
from shelftalk.nn.training.processes import in_processes, rank
from shelftalk.nn.training.schedules import triangle
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.training.pretraining.descriptions import hold_out
from shelftalk.training.pretraining.pairs import Document, MaskedPair, PairMaker, collate
from shelftalk.training.pretraining.settings import Pretraining

_PSEUDO_COUNT = 0.1  # added for every piece, so that one which no description has stays possible


class Pretrainer(Network):
    def __init__(self, model: BertForPreTraining) -> None:
        super().__init__()
        self.model = model

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        read = self.model.bert(batch["pieces"], attention_mask=batch["mask"], token_type_ids=batch["segments"])
        # Scoring the vocabulary at every place would cost more than the encoder.
        masked = batch["hidden"] != IGNORE
        words, relations = self.model.cls(read.last_hidden_state[masked], read.pooler_output)
        true_words = batch["hidden"][masked]
        return {
            "loss": cross_entropy(words, true_words) + cross_entropy(relations, batch["relation"]),
            "masked_word_accuracy": accuracy(words, true_words),
            "next_sentence_accuracy": accuracy(relations, batch["relation"]),
        }


@dataclass(frozen=True)
class _Prefixed(NoLogger):
    """Keeps the curves of the two phases apart."""

    logger: Logger
    prefix: str

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        self.logger.log_metrics({self.prefix + name: value for name, value in metrics.items()}, step)


@torch.no_grad()
def _start_word_head(model: BertForPreTraining, documents: Sequence[Document]) -> None:
    """Begin by guessing pieces that are common and near the encoder's state. It saves hundreds of steps."""
    head = model.cls.predictions
    torch.nn.init.eye_(head.transform.dense.weight)
    pieces = torch.tensor([piece for document in documents for sentence in document for piece in sentence])
    counts = torch.bincount(pieces, minlength=model.config.vocab_size) + _PSEUDO_COUNT
    head.decoder.bias.copy_((counts / counts.sum()).log())


def train_encoder(
    texts: Sequence[str], encoder: str, settings: Pretraining, out: Path, setup: TrainingSetup
) -> dict[str, float]:
    """Saves a Hugging Face BERT folder in `out`. Returns the loss and both accuracies on held-out descriptions."""
    return in_processes(partial(_pretrain, texts, encoder, settings, out), setup)


def _pretrain(
    texts: Sequence[str], encoder: str, settings: Pretraining, out: Path, setup: TrainingSetup
) -> dict[str, float]:
    torch.manual_seed(setup.seed)
    model, tokenizer, missing = load_bert(BertForPreTraining, encoder, attention_probs_dropout_prob=0.0)
    limit = model.config.max_position_embeddings
    if settings.max_tokens > limit:
        raise InputError(f"setting pretraining.max_tokens: this encoder reads at most {limit}")
    whole_tokenizer = load_whole_tokenizer(encoder)
    maker = PairMaker(tokenizer, whole_tokenizer.mask_token_id, settings)
    train_texts, val_texts = hold_out(texts, settings.max_held_out)
    documents = maker.documents(train_texts)
    val = maker.pairs(maker.documents(val_texts), random.Random(0))
    data = Data(partial(maker.pairs, documents), len(documents), val, collate)
    network = Pretrainer(model)

    has_fresh_heads = any(name.startswith("cls.") for name in missing)
    if settings.head_steps and has_fresh_heads:
        # Gradients from random heads would undo what the encoder knows.
        model.bert.embeddings.requires_grad_(False)
        model.bert.encoder.requires_grad_(False)
        _start_word_head(model, documents)
        _train_phase(network, data, settings.head_steps, settings.head_rate, settings, _for_the_heads(setup))
        model.requires_grad_(True)
    metrics = _train_phase(network, data, settings.steps, settings.rate, settings, setup)
    if rank() == 0:
        model.save_pretrained(out)
        whole_tokenizer.save_pretrained(out)
    return metrics


def _for_the_heads(setup: TrainingSetup) -> TrainingSetup:
    """The first phase has batches, curves and a checkpoint of its own."""
    checkpoint = setup.checkpoint.with_stem("heads") if setup.checkpoint else None
    return TrainingSetup(setup.hardware, setup.seed + 1, _Prefixed(setup.logger, "heads_"), checkpoint=checkpoint)


def _train_phase(
    network: Pretrainer, data: Data[MaskedPair], steps: int, rate: float, settings: Pretraining, setup: TrainingSetup
) -> dict[str, float]:
    training = Training(
        steps=steps,
        examples_per_batch=settings.examples_per_batch,
        validate_every=settings.validate_every,
        keep="last",
        clip_gradients=1.0,
    )
    group = ParameterGroup("all", network.trainable_parameters(), triangle(rate, steps), WEIGHT_DECAY)
    return train(network, [group], data, training, setup)
