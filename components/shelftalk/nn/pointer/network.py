"""A network that writes by pointing: at a word of its input, at that word in the other number, or into a closed list.

Every example has its own small vocabulary of *choices*: the closed list, then the input's words in both numbers.
Several *routes* can lead to one choice (a word that stands twice, or is in the closed list too); their
probabilities add up.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import BertModel

from shelftalk.nn.decoding.generator import generate
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.layers.decoder import Decoder
from shelftalk.nn.network import Network
from shelftalk.nn.pointer.example import END, NO_CHOICE, START, PointerExample, padded
from shelftalk.nn.settings import DecoderSize, Search
from shelftalk.nn.tensors import IGNORE, Batch, accuracy, pad, preceding

FEATURES = 64  # room for the ids of word features
_UNLIMITED = 1_000


def collate(examples: Sequence[PointerExample]) -> Batch:
    arrays = padded(examples, max(map(len, examples)), max(len(example.features) for example in examples))
    target = pad([example.target for example in examples], IGNORE)
    return {name: torch.from_numpy(array) for name, array in arrays.items()} | {"target": target}


class Pointer(Network):
    start_token, end_token = START, END

    def __init__(self, encoder: BertModel, size: DecoderSize, closed_words: int, smoothing: float) -> None:
        super().__init__()
        hidden, width = encoder.config.hidden_size, size.width
        self.encoder, self.smoothing = encoder, smoothing
        # A shop's few thousand labels would move the words they hold away from all the words they do not.
        encoder.get_input_embeddings().requires_grad_(False)
        self.features = nn.Embedding(FEATURES, hidden)
        nn.init.normal_(self.features.weight, std=0.002)
        self.to_words = nn.Sequential(nn.Linear(hidden, width), nn.LayerNorm(width))
        self.word_features = nn.Embedding(FEATURES, width)
        nn.init.normal_(self.word_features.weight, std=0.2)
        self.closed = nn.Embedding(closed_words, width)
        self.neighbors = nn.Linear(3 * width, width)
        self.decoder = Decoder(size, width)
        self.keys = nn.Linear(width, width)
        self.queries = nn.Linear(width, width)
        self.other_keys = nn.Linear(width, width)
        self.pick = nn.Linear(width, closed_words)
        # Most of a title is copied in runs and once, so the decoder weighs three hints for each word: it follows
        # the last word written, it follows that with one word between, it was written already.
        self.hints = nn.Linear(width, 3)
        self.hints.bias.data = torch.tensor([2.0, 0.5, -2.0])

    def generate(self, examples: Sequence[PointerExample], settings: Search) -> list[list[Hypothesis]]:
        return generate(self, examples, collate, settings)

    def start(self, batch: Batch) -> Batch:
        return self._begin(*self._encode(batch), batch)

    def _begin(self, words: Tensor, word_mask: Tensor, batch: Batch) -> Batch:
        rows, count, width = words.shape
        closed = torch.arange(self.closed.num_embeddings, device=words.device).expand(rows, -1)
        routes = torch.cat([closed, batch["as_is"], batch["as_other"]], dim=1)
        choices = closed.size(1) + 2 * count
        copies = torch.zeros(rows, choices, device=words.device)
        uses = torch.maximum(*(copies.scatter_add(1, batch[form], word_mask.float()) for form in ("as_is", "as_other")))
        uses[:, : closed.size(1)] = _UNLIMITED
        uses[:, NO_CHOICE] = 0
        edge = words.new_zeros(rows, 1, width)
        around = torch.cat([torch.cat([edge, words[:, :-1]], 1), words, torch.cat([words[:, 1:], edge], 1)], dim=-1)
        words = words + self.neighbors(around)
        return self.decoder.start(words, word_mask) | {
            "words": words,
            "keys": torch.cat([self.keys(words), self.other_keys(words)], dim=1),
            "routes": routes,
            "uses": uses,
            "written": words.new_zeros(rows, 1, count, dtype=torch.float),
        }

    def _encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """[rows, words, width], each word the mean of its pieces, and which words are real."""
        places = torch.arange(batch["features"].size(1), device=batch["pieces"].device)
        member = (batch["word_of_piece"].unsqueeze(1) == places[:, None]).float()  # [rows, words, pieces]
        embedded = self.encoder.get_input_embeddings()(batch["pieces"])
        embedded = embedded + member.transpose(1, 2) @ self.features(batch["features"]).sum(2)
        pieces = self.encoder(inputs_embeds=embedded, attention_mask=batch["piece_mask"])[0]
        sizes = member.sum(-1, keepdim=True)
        words = self.to_words((member / sizes.clamp(min=1)) @ pieces) + self.word_features(batch["features"]).sum(2)
        return words * (sizes > 0), sizes.squeeze(-1) > 0

    def step(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Batch]:
        probabilities, written, _, state = self._read(tokens, state)
        return probabilities.log().masked_fill(self._ruled_out(probabilities, written, state), -math.inf), state

    def _ruled_out(self, probabilities: Tensor, written: Tensor, state: Batch) -> Tensor:
        """A word can be copied only as often as the input has it, in either number."""
        closed = self.closed.num_embeddings
        used = written.new_zeros(probabilities.shape)
        for route in state["routes"][:, closed:].chunk(2, dim=1):
            used = torch.maximum(
                used, torch.zeros_like(used).scatter_add(2, route[:, None].expand_as(written), written)
            )
        return used > state["uses"][:, None] - 0.01

    def _read(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Tensor, Tensor, Batch]:
        """For each row and step: every choice's probability, how far each word is written, and the decoder's input
        beside its output."""
        closed, routes = self.closed.num_embeddings, state["routes"]
        hits = (routes[:, None, closed:] == tokens[..., None]) & (tokens[..., None] != NO_CHOICE)
        at = self._sources(torch.logical_or(*hits.chunk(2, dim=-1)).float(), state)
        share = at / at.sum(-1, keepdim=True).clamp(min=1)
        inputs = share @ state["words"] + self.closed(tokens.clamp(max=closed - 1)) * (tokens < closed)[..., None]
        written = state["written"] + share.cumsum(1)
        states, state = self.decoder(self._with_progress(inputs, written, state), state)
        hints = torch.stack(self._hints(at, written, state), dim=-1)
        bonus = (hints * self._hint_weights(states, state).unsqueeze(2)).sum(-1).repeat(1, 1, 2)
        pointing = self.queries(states) @ state["keys"].transpose(1, 2) / math.sqrt(states.size(-1)) + bonus
        scores = torch.cat([self.pick(states), pointing], dim=-1).float()
        by_route = scores.masked_fill(routes[:, None] == NO_CHOICE, -math.inf).softmax(-1)
        by_choice = torch.zeros_like(by_route).scatter_add(2, routes[:, None].expand_as(by_route), by_route)
        return by_choice, written, torch.cat([inputs, states], dim=-1), state | {"written": written[:, -1:]}

    def _sources(self, matching: Tensor, state: Batch) -> Tensor:
        """[rows, steps, words]: the words that each token may have come from."""
        return matching

    def _with_progress(self, inputs: Tensor, written: Tensor, state: Batch) -> Tensor:
        return inputs

    def _hint_weights(self, states: Tensor, state: Batch) -> Tensor:
        weights: Tensor = self.hints(states)
        return weights

    def _hints(self, at: Tensor, written: Tensor, state: Batch) -> list[Tensor]:
        """Each is [rows, steps, words]. `at` marks the word that the step has just read."""
        return [_shift(at, 1), _shift(at, 2), written.clamp(max=1)]

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        return self.follow(batch)[0]

    def follow(self, batch: Batch, state: Batch | None = None) -> tuple[dict[str, Tensor], Tensor]:
        """The losses for the batch's targets, and [rows, steps, 2 * width] of what precedes each target."""
        target = batch["target"]
        previous = preceding(target, START)
        state = state or self.start(batch)
        probabilities, _, read, _ = self._read(previous, state)
        log_probabilities = probabilities.clamp(min=1e-12).log()
        loss = nn.functional.nll_loss(log_probabilities.transpose(1, 2), target)
        if self.training and self.smoothing:
            possible = (state["uses"] > 0)[:, None]
            spread = -(log_probabilities * possible).sum(-1) / possible.sum(-1)
            loss = (1 - self.smoothing) * loss + self.smoothing * spread[target != IGNORE].mean()
        return {"loss": loss, "word_accuracy": accuracy(log_probabilities, target)}, read


def _shift(at: Tensor, distance: int) -> Tensor:
    return nn.functional.pad(at, (distance, 0))[..., : at.size(-1)]
