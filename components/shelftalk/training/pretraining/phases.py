"""Pretrains an encoder: first its heads alone, if they are fresh, and then all of it."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import nn
from transformers import MODEL_FOR_MASKED_LM_MAPPING, BertForPreTraining, PreTrainedConfig, PreTrainedModel

from shelftalk.nn.encoder.loading import load_config, load_model, load_tokenizer, load_whole_tokenizer, max_positions
from shelftalk.nn.network import WEIGHT_DECAY, ParameterGroup
from shelftalk.nn.settings import Training
from shelftalk.nn.training.batches import Data
from shelftalk.nn.training.loop import train, validate
from shelftalk.nn.training.processes import in_processes, rank
from shelftalk.nn.training.schedules import triangle
from shelftalk.nn.training.setup import TrainingSetup
from shelftalk.training.pretraining.descriptions import hold_out
from shelftalk.training.pretraining.objectives import MaskedWords, MaskedWordsAndNextSentence
from shelftalk.training.pretraining.pairs import Document, MaskedPair, PairMaker, collate
from shelftalk.training.pretraining.settings import Pretraining

_PSEUDO_COUNT = 0.1  # added for every piece, so that one which no description has stays possible
_BERTS_MASKING = {"mask_share": 0.15, "max_masked": 20}  # for held-out text, so that any two runs can be compared

_Objective = MaskedWords | MaskedWordsAndNextSentence


def train_encoder(
    texts: Sequence[str], encoder: str, settings: Pretraining, out: Path, setup: TrainingSetup
) -> dict[str, float]:
    """Saves a Hugging Face folder in `out`. Returns the loss and the accuracies on held-out descriptions.

    Their names begin with `val_`, and with `before_` for the encoder as it came.
    """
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
    if not settings.dropout:
        _turn_off_dropout(model)

    whole_tokenizer = load_whole_tokenizer(encoder)
    settings = settings.model_copy(update={"max_tokens": min(settings.max_tokens, max_positions(model))})
    maker_with = partial(PairMaker, load_tokenizer(encoder), whole_tokenizer.mask_token_id)
    maker = maker_with(settings)
    draw = PairMaker.pairs if with_next_sentence else PairMaker.single_spans
    train_texts, val_texts = hold_out(texts, settings.max_held_out)
    documents = maker.documents(train_texts)
    val = draw(maker_with(settings.model_copy(update=_BERTS_MASKING)), maker.documents(val_texts), random.Random(0))
    data = Data(partial(draw, maker, documents), maker.count_sequences(documents), val, collate)

    if settings.head_steps and has_fresh_heads:
        _start_word_head(model, documents)
        _train_heads(network, data, settings, setup)
    training = _training(settings.steps, settings)
    before = validate(network, data, training, setup)
    before = {name.replace("val_", "before_"): value for name, value in before.items()}
    setup.logger.log_metrics(before)
    head_rate = settings.head_rate if has_fresh_heads else settings.rate
    after = train(network, _groups(network, settings.rate, head_rate, data.steps(training)), data, training, setup)
    if rank() == 0:
        model.save_pretrained(out)
        whole_tokenizer.save_pretrained(out)
    return before | after


def _learns_next_sentence(config: PreTrainedConfig) -> bool:
    """Only BERT was made for it. It tells the two spans apart by their token types."""
    return config.model_type == "bert" and config.type_vocab_size > 1


def _turn_off_dropout(model: PreTrainedModel) -> None:
    """Not in its config, which is saved with it, and which fine-tuning may go by."""
    for part in model.modules():
        if isinstance(part, nn.Dropout):
            part.p = 0.0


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


def _train_heads(network: _Objective, data: Data[MaskedPair], settings: Pretraining, setup: TrainingSetup) -> None:
    """With the encoder frozen, as gradients from random heads would undo what it knows."""
    for name, part in network.model.base_model.named_children():
        part.requires_grad_(name == "pooler")  # which is a part of a head
    training = _training(settings.head_steps, settings)
    schedule = triangle(settings.head_rate, data.steps(training))
    heads = ParameterGroup("heads", network.trainable_parameters(), schedule, WEIGHT_DECAY)
    train(network, [heads], data, training, setup.for_phase("heads"))
    network.requires_grad_(True)


def _training(steps: int, settings: Pretraining) -> Training:
    return Training(
        steps=steps,
        epochs=settings.epochs,
        examples_per_batch=settings.examples_per_batch,
        validate_every=settings.validate_every,
        keep="last",
        clip_gradients=1.0,
    )


def _groups(network: _Objective, encoder_rate: float, head_rate: float, steps: int) -> list[ParameterGroup]:
    in_encoder, in_heads = network.split_parameters(network.model.base_model)
    return [
        ParameterGroup("encoder", in_encoder, triangle(encoder_rate, steps), WEIGHT_DECAY),
        ParameterGroup("heads", in_heads, triangle(head_rate, steps), WEIGHT_DECAY),
    ]
