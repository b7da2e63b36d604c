"""Knowledge distillation: a small pointer, the student, learns to give the outputs of a full one that is trained."""

from typing import Self

import torch
from torch import Tensor, nn

from shelftalk.nn.encoder.loading import word_embeddings
from shelftalk.nn.network import Network
from shelftalk.nn.pointer.covering import CoveringPointer
from shelftalk.nn.pointer.example import IGNORE, NO_WORD
from shelftalk.nn.pointer.network import LEAST_PROBABILITY
from shelftalk.nn.tensors import Batch

# A plan tells a word's chance of 0.001 from one of 0.01. Flattening the chances makes the loss care about that too.
_TEMPERATURE = 2.0
_NOISY_ROWS = 0.5


class Distillation(Network):
    def __init__(self, student: CoveringPointer, full: CoveringPointer, noise: float) -> None:
        super().__init__()
        self.student = student
        self.full = full.requires_grad_(False)
        self.noise = noise
        self.to_full_width = nn.Linear(student.closed.embedding_dim, full.closed.embedding_dim)

    def train(self, mode: bool = True) -> Self:
        """The full network never has dropout."""
        super().train(mode)
        self.full.eval()
        return self

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        """The labels only give the decoders a title to read. On validation, they also score the student."""
        if self.training:
            batch = batch | {"pieces": self._noisy_pieces(batch)}
        full_encoded, full_decoded = self.full.read_target(batch)
        encoded, decoded = self.student.read_target(batch)

        differences = self.to_full_width(encoded["encoded"]).float() - full_encoded["encoded"]
        keeping = _divergence(full_encoded["chances"], encoded["chances"], _TEMPERATURE)
        ordering = _divergence(full_decoded.probabilities, decoded.probabilities)
        is_word = encoded["word_mask"]
        parts = {
            "vector_error": differences[is_word].square().mean(),
            "keep_divergence": keeping[is_word].mean(),
            "word_divergence": ordering[batch["target"] != IGNORE].mean(),
        }
        on_labels = {} if self.training else self.student.label_losses(encoded, decoded, batch)
        return on_labels | parts | {"loss": torch.stack(list(parts.values())).sum()}

    def _noisy_pieces(self, batch: Batch) -> Tensor:
        """The full network knows the labelled titles by heart. Random pieces show what it does with other words."""
        pieces = batch["pieces"]
        is_noisy_row = torch.rand(len(pieces), 1, device=pieces.device) < _NOISY_ROWS
        is_drawn = torch.rand(pieces.shape, device=pieces.device) < self.noise
        is_replaced = is_noisy_row & is_drawn & (batch["word_of_piece"] != NO_WORD)
        random_pieces = torch.randint_like(pieces, word_embeddings(self.full.encoder).num_embeddings)
        return torch.where(is_replaced, random_pieces, pieces)


def _divergence(wanted: Tensor, found: Tensor, temperature: float = 1.0) -> Tensor:
    """Kullback-Leibler, between probabilities along the last dimension. It is scaled as in Hinton et al. (2015)."""
    log_wanted = _flattened(wanted, temperature)
    log_found = _flattened(found, temperature)
    return temperature**2 * (log_wanted.exp() * (log_wanted - log_found)).sum(-1)


def _flattened(probabilities: Tensor, temperature: float) -> Tensor:
    """As log-probabilities."""
    return (probabilities.clamp(min=LEAST_PROBABILITY).log() / temperature).log_softmax(-1)
