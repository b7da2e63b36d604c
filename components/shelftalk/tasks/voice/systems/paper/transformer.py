"""`transformer`: `bert` with a random encoder. It takes only the word pieces from the pretrained one."""

from typing import Any

import torch
from pydantic import PositiveFloat, PositiveInt
from tokenizers import Tokenizer
from torch import Tensor
from transformers import BertConfig, BertModel, PreTrainedModel

from shelftalk.core.system import Job
from shelftalk.nn.encoder.loading import load_config, load_tokenizer
from shelftalk.nn.network import ParameterGroup
from shelftalk.nn.settings import DecoderSize, Training
from shelftalk.nn.training.schedules import noam
from shelftalk.tasks.voice.systems.paper.bert import Bert
from shelftalk.tasks.voice.systems.paper.ebert import SummarizerSettings

_INITIAL_SPREAD = 0.02  # the standard deviation of BERT's own new weights


class TransformerSettings(SummarizerSettings):
    training: Training = Training(epochs=12, validate_every=400, clip_gradients=1.0)
    encoder: DecoderSize = DecoderSize(layers=2, width=128, heads=4, feed_forward=512, dropout=0.1)
    decoder: DecoderSize = DecoderSize(layers=2, width=128, heads=4, feed_forward=512, dropout=0.1)
    base: PositiveFloat = 0.05
    warmup: PositiveInt = 400


class Transformer(Bert):
    settings_type = TransformerSettings

    @classmethod
    def new_encoder(cls, job: Job, settings: TransformerSettings) -> tuple[PreTrainedModel, Tokenizer]:
        size = settings.encoder
        config = BertConfig(
            vocab_size=load_config(job.encoder).vocab_size,
            hidden_size=size.width,
            num_hidden_layers=size.layers,
            num_attention_heads=size.heads,
            intermediate_size=size.feed_forward,
            hidden_dropout_prob=size.dropout,
            attention_probs_dropout_prob=0.0,
        )
        return BertModel(config, add_pooling_layer=False), load_tokenizer(job.encoder)

    def first_embeddings(self, encoder: PreTrainedModel) -> Tensor:
        return _INITIAL_SPREAD * torch.randn(encoder.config.vocab_size, self.settings.decoder.width)

    def groups(self, settings: Any) -> list[ParameterGroup]:
        return [ParameterGroup("all", list(self.network.parameters()), noam(settings.base, settings.warmup))]
