"""Learning masked words, and with a BERT the next sentence too."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import MODEL_FOR_MASKED_LM_MAPPING, BertForPreTraining, PreTrainedConfig, PreTrainedModel

from shelftalk.common.progress import Logger, NoLogger
from shelftalk.nn.encoder.loading import load_config, load_model, load_tokenizer, load_whole_tokenizer, max_positions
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


class MaskedWords(Network):
    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        masked = batch["hidden"] != IGNORE

        def keep_masked_places(encoder: nn.Module, given: object, read: Any) -> None:
            read.last_hidden_state = read.last_hidden_state[masked]

        # Scoring the vocabulary at every place would cost more than the encoder. Each family calls its head in its
        # own way, so the places are chosen on the way there.
        with self.model.base_model.register_forward_hook(keep_masked_places):
            words = self.model(input_ids=batch["pieces"], attention_mask=batch["mask"]).logits
        true_words = batch["hidden"][masked]
        return {"loss": cross_entropy(words, true_words), "masked_word_accuracy": accuracy(words, true_words)}


class MaskedWordsAndNextSentence(Network):
    def __init__(self, model: BertForPreTraining) -> None:
        super().__init__()
        self.model = model

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        read = self.model.bert(batch["pieces"], attention_mask=batch["mask"], token_type_ids=batch["segments"])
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
def _start_word_head(model: PreTrainedModel, documents: Sequence[Document]) -> None:
    """Begin by guessing pieces that are common and near the encoder's state. It saves hundreds of steps."""
    in_encoder = set(model.base_model.modules())
    transform = next(part for part in model.modules() if isinstance(part, nn.Linear) and part not in in_encoder)
    nn.init.eye_(transform.weight)
    pieces = torch.tensor([piece for document in documents for sentence in document for piece in sentence])
    counts = torch.bincount(pieces, minlength=model.config.vocab_size) + _PSEUDO_COUNT
    bias = model.get_output_embeddings().bias
    if bias is not None:
        bias.copy_((counts / counts.sum()).log())


def train_encoder(
    texts: Sequence[str], encoder: str, settings: Pretraining, out: Path, setup: TrainingSetup
) -> dict[str, float]:
    """Saves a Hugging Face folder in `out`. Returns the loss and the accuracies on held-out descriptions."""
    return in_processes(partial(_pretrain, texts, encoder, settings, out), setup)


def _pretrain(
    texts: Sequence[str], encoder: str, settings: Pretraining, out: Path, setup: TrainingSetup
) -> dict[str, float]:
    torch.manual_seed(setup.seed)
    config = load_config(encoder)
    with_next_sentence = _learns_next_sentence(config)
    kind = BertForPreTraining if with_next_sentence else MODEL_FOR_MASKED_LM_MAPPING[type(config)]
    model, has_fresh_heads = load_model(kind, encoder, config)
    network = MaskedWordsAndNextSentence(model) if with_next_sentence else MaskedWords(model)

    whole_tokenizer = load_whole_tokenizer(encoder)
    settings = settings.model_copy(update={"max_tokens": min(settings.max_tokens, max_positions(model))})
    maker = PairMaker(load_tokenizer(encoder), whole_tokenizer.mask_token_id, settings)
    draw = maker.pairs if with_next_sentence else maker.single_spans
    train_texts, val_texts = hold_out(texts, settings.max_held_out)
    documents = maker.documents(train_texts)
    val = draw(maker.documents(val_texts), random.Random(0))
    data = Data(partial(draw, documents), len(documents), val, collate)

    if settings.head_steps and has_fresh_heads:
        # Gradients from random heads would undo what the encoder knows. The pooler is a part of a head.
        for name, part in model.base_model.named_children():
            part.requires_grad_(name == "pooler")
        _start_word_head(model, documents)
        _train_phase(network, data, settings.head_steps, settings.head_rate, settings, _for_the_heads(setup))
        model.requires_grad_(True)
    metrics = _train_phase(network, data, settings.steps, settings.rate, settings, setup)
    if rank() == 0:
        model.save_pretrained(out)
        whole_tokenizer.save_pretrained(out)
    return metrics


def _learns_next_sentence(config: PreTrainedConfig) -> bool:
    """Only BERT was made for it. It tells the two spans apart by their token types."""
    return config.model_type == "bert" and config.type_vocab_size > 1


def _for_the_heads(setup: TrainingSetup) -> TrainingSetup:
    """The first phase has batches, curves and a checkpoint of its own."""
    checkpoint = setup.checkpoint.with_stem("heads") if setup.checkpoint else None
    return TrainingSetup(setup.hardware, setup.seed + 1, _Prefixed(setup.logger, "heads_"), checkpoint=checkpoint)


def _train_phase(
    network: Network, data: Data[MaskedPair], steps: int, rate: float, settings: Pretraining, setup: TrainingSetup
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
