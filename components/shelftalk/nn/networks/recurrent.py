"""The eBERT paper's recurrent baselines, after See et al. (2017): attention, then copying, then coverage.

An id past the vocabulary stands for a word of that example's source: the first such word, the second, and so on.
"""

import math

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from shelftalk.common.settings import Settings
from shelftalk.nn.layers.lstm import run_lstm
from shelftalk.nn.network import Network
from shelftalk.nn.tensors import IGNORE, Batch, accuracy, preceding

SPECIAL = ("<start>", "<end>", "<unknown>")
START, END, UNKNOWN = range(len(SPECIAL))
_LEAST_PROBABILITY = 1e-30


class RecurrentSize(Settings):
    embedding: PositiveInt = 128
    width: PositiveInt = 256  # of the decoder, and of the encoder each way
    dropout: float = Field(default=0, ge=0, lt=1)


class AdditiveAttention(nn.Module):
    """e_i = v . tanh(W_h h_i + W_s s + w_c c_i + b), where the term with the coverage c is optional."""

    def __init__(self, width: int, covers: bool) -> None:
        super().__init__()
        self.of_memory = nn.Linear(2 * width, 2 * width, bias=False)
        self.of_state = nn.Linear(width, 2 * width)
        # From zero, so that a network that is given coverage begins where it was.
        self.of_coverage = nn.Parameter(torch.zeros(2 * width)) if covers else None
        self.score = nn.Linear(2 * width, 1, bias=False)

    def forward(self, keys: Tensor, state: Tensor, coverage: Tensor, mask: Tensor) -> Tensor:
        """keys [rows, source, 2 * width] are `of_memory`'s. Returns [rows, source], which sums to one."""
        summed = keys + self.of_state(state)[:, None]
        if self.of_coverage is not None:
            summed = summed + coverage[..., None] * self.of_coverage
        scores: Tensor = self.score(summed.tanh()).squeeze(-1).float()
        return scores.masked_fill(~mask, -math.inf).softmax(-1)


def mix(gate: Tensor, generated: Tensor, attention: Tensor, source: Tensor) -> Tensor:
    """p_gen P_vocab(w) + (1 - p_gen) (the attention on w), where p_gen is the sigmoid of `gate` [rows, steps, 1]."""
    # 1 - sigmoid(x) is 0 from x = 17, and then a word that can only be copied has no probability and no gradient.
    kept = nn.functional.pad(gate.sigmoid() * generated, (0, source.size(1)))
    return kept.scatter_add(2, source[:, None].expand_as(attention), (-gate).sigmoid() * attention)


class Recurrent(Network):
    start_token = START
    end_token = END

    def __init__(self, words: int, size: RecurrentSize, copies: bool, coverage_weight: float | None = None) -> None:
        super().__init__()
        width = size.width
        self.coverage_weight = coverage_weight
        self.embedding = nn.Embedding(words, size.embedding)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.dropout = nn.Dropout(size.dropout)
        self.encoder = nn.LSTM(size.embedding, width, batch_first=True, bidirectional=True)
        self.first_state = nn.Linear(2 * width, width)
        self.first_cell = nn.Linear(2 * width, width)
        # The last context joins the next input, or a run of unknown words could not be told apart.
        self.feed = nn.Linear(size.embedding + 2 * width, size.embedding)
        self.decoder = nn.LSTMCell(size.embedding, width)
        self.attention = AdditiveAttention(width, covers=coverage_weight is not None)
        self.out = nn.Sequential(nn.Linear(3 * width, width), self.dropout, nn.Linear(width, words))
        self.gate = nn.Linear(3 * width + size.embedding, 1) if copies else None

    def _embed(self, ids: Tensor) -> Tensor:
        embedded: Tensor = self.embedding(ids.masked_fill(ids >= self.embedding.num_embeddings, UNKNOWN))
        return nn.functional.dropout(embedded, self.dropout.p, self.training)

    def start(self, batch: Batch) -> Batch:
        source = batch["source"]
        mask = batch["mask"]
        memory, (state, cell) = run_lstm(self.encoder, self._embed(source), mask)
        return {
            "source": source,
            "mask": mask,
            "memory": memory,
            "keys": self.attention.of_memory(memory),
            "state": self.first_state(torch.cat([*state], dim=-1)).relu(),
            "cell": self.first_cell(torch.cat([*cell], dim=-1)).relu(),
            "context": torch.zeros_like(memory[:, 0]),
            "coverage": torch.zeros_like(source, dtype=torch.float),
        }

    def read(self, tokens: Tensor, before: Batch) -> tuple[Tensor, Tensor, Batch]:
        """For each row and step, every word's probability and the attention; and the state after them."""
        state = before["state"]
        cell = before["cell"]
        context = before["context"]
        coverage = before["coverage"]
        steps = []
        for embedded in self._embed(tokens).unbind(1):
            fed = self.feed(torch.cat([embedded, context], dim=-1))
            state, cell = self.decoder(fed, (state, cell))
            attention = self.attention(before["keys"], state, coverage, before["mask"])
            context = (attention[:, None].to(before["memory"].dtype) @ before["memory"]).squeeze(1)
            coverage = coverage + attention
            steps.append((context, state, fed, attention))
        contexts, states, inputs, attentions = (torch.stack(each, dim=1) for each in zip(*steps, strict=True))
        probabilities = self.out(torch.cat([contexts, states], dim=-1)).float().softmax(-1)
        if self.gate:
            gate = self.gate(torch.cat([contexts, states, inputs], dim=-1)).float()
            probabilities = mix(gate, probabilities, attentions, before["source"])
        after = before | {"state": state, "cell": cell, "context": context, "coverage": coverage}
        return probabilities, attentions, after

    def step(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Batch]:
        """It never writes the unknown word, which nobody can say."""
        probabilities, _, state = self.read(tokens, state)
        return probabilities.log().index_fill(-1, tokens.new_tensor([START, UNKNOWN]), -math.inf), state

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        target = batch["target"]
        previous = preceding(target, START)
        probabilities, attentions, _ = self.read(previous, self.start(batch))
        real = target != IGNORE
        of_target = probabilities.gather(2, target.clamp(min=0)[..., None]).squeeze(-1)[real]
        losses = {
            "loss": -of_target.clamp(min=_LEAST_PROBABILITY).log().mean(),
            "word_accuracy": accuracy(probabilities, target),
        }
        if self.coverage_weight is not None:
            losses["coverage_loss"] = coverage_loss(attentions)[real].mean()
            losses["loss"] = losses["loss"] + self.coverage_weight * losses["coverage_loss"]
        return losses


def coverage_loss(attentions: Tensor) -> Tensor:
    """[rows, steps], from [rows, steps, source]: how much of each step's attention was paid before."""
    return torch.minimum(attentions, attentions.cumsum(1) - attentions).sum(-1)
