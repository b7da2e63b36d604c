"""The network of `ebert-judge`, in torch."""

from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from shelftalk.nn.encoder.loading import load_blueprint, word_embeddings
from shelftalk.nn.networks.classifier import Classifier, pool
from shelftalk.nn.tensors import Batch
from shelftalk.tasks.quality.issues import ISSUES
from shelftalk.tasks.quality.systems.ebert_judge.examples import EACH_ISSUE, GOOD
from shelftalk.tasks.quality.systems.ebert_judge.marks import MARKS
from shelftalk.tasks.quality.systems.ebert_judge.settings import EbertJudgeSettings


class MarkedBert(Classifier):
    taught: Tensor  # for each issue, whether any label named it

    def __init__(self, encoder: PreTrainedModel, features: int, settings: EbertJudgeSettings) -> None:
        width = encoder.config.hidden_size
        super().__init__(2 * width, features, settings.hidden, 1 + len(ISSUES), settings.dropout)
        self.encoder = encoder
        encoder.get_input_embeddings().requires_grad_(False)
        self.register_buffer("taught", torch.zeros(len(ISSUES), dtype=torch.bool))
        self.marks = nn.Embedding(MARKS, word_embeddings(encoder).embedding_dim)
        nn.init.normal_(self.marks.weight, std=0.002)

    def encode(self, batch: Batch) -> Tensor:
        words = self.encoder.get_input_embeddings()(batch["ids"]).float()  # an exported network keeps them in half
        embedded = words + self.marks(batch["marks"])
        states = self.encoder(inputs_embeds=embedded, attention_mask=batch["mask"])[0]
        return pool(states, batch["mask"])

    def predict(self, batch: Batch) -> Tensor:
        """An issue that it was not taught gets minus infinity."""
        log_odds = super().predict(batch)
        issues = log_odds[:, EACH_ISSUE].masked_fill(~self.taught, -torch.inf)
        return torch.cat([log_odds[:, GOOD, None], issues], dim=1)


def load_in_torch(folder: Path, features: int, settings: EbertJudgeSettings) -> MarkedBert:
    encoder, _ = load_blueprint(folder)
    return MarkedBert(encoder, features, settings).load_weights(folder).ready()
