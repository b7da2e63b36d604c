"""The eBERT paper's network: an encoder, and a Transformer decoder over its word pieces with no copying."""

import math

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from shelftalk.nn.layers.decoder import TransformerDecoder
from shelftalk.nn.network import Network
from shelftalk.nn.settings import DecoderSize
from shelftalk.nn.tensors import IGNORE, Batch, accuracy, preceding


class Summarizer(Network):
    def __init__(
        self,
        encoder: PreTrainedModel,
        embeddings: Tensor,
        size: DecoderSize,
        start_token: int,
        end_token: int,
        smoothing: float,
    ) -> None:
        """The decoder's embeddings start as a copy of `embeddings`."""
        super().__init__()
        self.encoder = encoder
        self.start_token = start_token
        self.end_token = end_token
        self.smoothing = smoothing
        pieces, embedding_width = embeddings.shape
        self.embeddings = nn.Embedding.from_pretrained(embeddings.detach().clone(), freeze=False)
        self.output_bias = nn.Parameter(torch.zeros(pieces))
        # The paper's decoder is as wide as its encoder. Any other pair needs a bridge to share the embeddings.
        same = size.width == embedding_width
        self.bridge_in = nn.Identity() if same else nn.Linear(embedding_width, size.width, bias=False)
        self.bridge_out = nn.Identity() if same else nn.Linear(size.width, embedding_width, bias=False)
        self.decoder = TransformerDecoder(size, encoder.config.hidden_size)

    def start(self, batch: Batch) -> Batch:
        memory = self.encoder(input_ids=batch["source"], attention_mask=batch["mask"]).last_hidden_state
        return self.decoder.start(memory, batch["mask"])

    def step(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Batch]:
        states, state = self._read(tokens, state)
        return self._scores(states).log_softmax(-1), state

    def _read(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Batch]:
        inputs = self.bridge_in(self.embeddings(tokens) * math.sqrt(self.embeddings.embedding_dim))
        states, state = self.decoder(inputs, state)
        return states, state

    def _scores(self, states: Tensor) -> Tensor:
        return nn.functional.linear(self.bridge_out(states), self.embeddings.weight, self.output_bias).float()

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        target = batch["target"]
        previous = preceding(target, self.start_token)
        states, _ = self._read(previous, self.start(batch))
        # The vocabulary is the widest layer by far, so padding is kept from it.
        real = target != IGNORE
        scores = self._scores(states[real])
        smoothing = self.smoothing if self.training else 0.0
        loss = nn.functional.cross_entropy(scores, target[real], label_smoothing=smoothing)
        return {"loss": loss, "piece_accuracy": accuracy(scores, target[real])}
