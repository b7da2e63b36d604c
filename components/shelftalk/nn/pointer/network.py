"""A network that writes by pointing: at a word of its input, at that word in the other number, or into a closed list.

Every example has its own small vocabulary of *choices*: the closed list, then the input's words in both numbers.
Several *routes* can lead to one choice (a word that stands twice, or is in the closed list too); their
probabilities add up.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from shelftalk.nn.decoding.generator import generate
from shelftalk.nn.decoding.search import Hypothesis
from shelftalk.nn.encoder.loading import word_embeddings
from shelftalk.nn.layers.decoder import TransformerDecoder
from shelftalk.nn.network import Network
from shelftalk.nn.pointer.example import END, NO_CHOICE, START, PointerExample, padded
from shelftalk.nn.pointer.spec import PointerSpec
from shelftalk.nn.settings import Search
from shelftalk.nn.tensors import IGNORE, Batch, accuracy, pad, preceding

FEATURES = 64  # room for the ids of word features
LEAST_PROBABILITY = 1e-12  # keeps a logarithm finite
WRITTEN_TOLERANCE = 0.01  # shares such as three thirds need not add up to 1 exactly
_UNLIMITED = 1_000  # uses of a word of the closed list
# Most of a title is copied in runs, and each word once. So the decoder weighs hints about each word of the input.
# These are their weights before training, in the order of `Pointer._hints`.
_FIRST_HINT_WEIGHTS = {"follows the last word": 2.0, "follows it with one between": 0.5, "is written": -2.0}


class Decoded(NamedTuple):
    """The decoder's outputs after each of some tokens."""

    probabilities: Tensor  # [rows, steps, choices]: of the next token
    written: Tensor  # [rows, steps, words]: how often each word is written so far
    vectors: Tensor  # [rows, steps, 2 * width]: the decoder's input beside its output
    state: Batch  # after the last step


def collate(examples: Sequence[PointerExample]) -> Batch:
    pieces = max(len(example.pieces) for example in examples)
    words = max(len(example.features) for example in examples)
    batch = {name: torch.from_numpy(array) for name, array in padded(examples, pieces, words).items()}
    return batch | {"target": pad([example.target for example in examples], IGNORE)}


class Pointer(Network):
    start_token = START
    end_token = END

    def __init__(self, encoder: PreTrainedModel, spec: PointerSpec) -> None:
        super().__init__()
        hidden = encoder.config.hidden_size
        width = spec.decoder.width
        self.encoder = encoder
        self.smoothing = spec.label_smoothing
        # A shop's few thousand labels would move the words they hold away from all the words they do not.
        encoder.get_input_embeddings().requires_grad_(False)
        self.features = nn.Embedding(FEATURES, word_embeddings(encoder).embedding_dim)
        nn.init.normal_(self.features.weight, std=0.002)
        self.to_words = nn.Sequential(nn.Linear(hidden, width), nn.LayerNorm(width))
        self.word_features = nn.Embedding(FEATURES, width)
        nn.init.normal_(self.word_features.weight, std=0.2)
        self.closed = nn.Embedding(spec.closed_words, width)
        self.neighbors = nn.Linear(3 * width, width)  # mixes a word with the one before and the one after
        self.decoder = TransformerDecoder(spec.decoder, width)
        self.keys = nn.Linear(width, width)  # to point at a word as it is
        self.queries = nn.Linear(width, width)
        self.other_keys = nn.Linear(width, width)  # to point at it in the other number
        self.pick = nn.Linear(width, spec.closed_words)
        self.hints = nn.Linear(width, len(_FIRST_HINT_WEIGHTS))
        self.hints.bias.data = torch.tensor(list(_FIRST_HINT_WEIGHTS.values()))

    def generate(self, examples: Sequence[PointerExample], settings: Search) -> list[list[Hypothesis]]:
        return generate(self, examples, collate, settings)

    def start(self, batch: Batch) -> Batch:
        return self._begin(*self._encode(batch), batch)

    def _begin(self, words: Tensor, word_mask: Tensor, batch: Batch) -> Batch:
        """The state before the first token, from the encoded words."""
        rows, count, width = words.shape
        closed = torch.arange(self.closed.num_embeddings, device=words.device).expand(rows, -1)
        routes = torch.cat([closed, batch["as_is"], batch["as_other"]], dim=1)

        choices = closed.size(1) + 2 * count
        zeros = torch.zeros(rows, choices, device=words.device)
        times_as_is = zeros.scatter_add(1, batch["as_is"], word_mask.float())
        times_as_other = zeros.scatter_add(1, batch["as_other"], word_mask.float())
        uses = torch.maximum(times_as_is, times_as_other)
        uses[:, : closed.size(1)] = _UNLIMITED
        uses[:, NO_CHOICE] = 0

        edge = words.new_zeros(rows, 1, width)
        before = torch.cat([edge, words[:, :-1]], dim=1)
        after = torch.cat([words[:, 1:], edge], dim=1)
        words = words + self.neighbors(torch.cat([before, words, after], dim=-1))
        return self.decoder.start(words, word_mask) | {
            "words": words,
            "keys": torch.cat([self.keys(words), self.other_keys(words)], dim=1),
            "routes": routes,  # [rows, routes]: the choice that each leads to
            "uses": uses,  # [rows, choices]: how often each may be written
            "written": words.new_zeros(rows, 1, count, dtype=torch.float),
        }

    def _encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """[rows, words, width], each word the mean of its pieces, and which words are real."""
        places = torch.arange(batch["features"].size(1), device=batch["pieces"].device)
        in_word = (batch["word_of_piece"].unsqueeze(1) == places[:, None]).float()  # [rows, words, pieces]
        embedded = self.encoder.get_input_embeddings()(batch["pieces"])
        embedded = embedded + in_word.transpose(1, 2) @ self.features(batch["features"]).sum(2)
        pieces = self.encoder(inputs_embeds=embedded, attention_mask=batch["piece_mask"])[0]
        sizes = in_word.sum(-1, keepdim=True)
        means = (in_word / sizes.clamp(min=1)) @ pieces
        words = self.to_words(means) + self.word_features(batch["features"]).sum(2)
        return words * (sizes > 0), sizes.squeeze(-1) > 0

    def step(self, tokens: Tensor, state: Batch) -> tuple[Tensor, Batch]:
        decoded = self._decode(tokens, state)
        return decoded.probabilities.log().masked_fill(self._ruled_out(decoded), -math.inf), decoded.state

    def _ruled_out(self, decoded: Decoded) -> Tensor:
        """[rows, steps, choices]. A word can be copied only as often as the input has it, in either number."""
        closed = self.closed.num_embeddings
        written = decoded.written
        used = written.new_zeros(decoded.probabilities.shape)
        for routes in decoded.state["routes"][:, closed:].chunk(2, dim=1):  # as it is, and in the other number
            in_this_number = torch.zeros_like(used).scatter_add(2, routes[:, None].expand_as(written), written)
            used = torch.maximum(used, in_this_number)
        return used > decoded.state["uses"][:, None] - WRITTEN_TOLERANCE

    def _decode(self, tokens: Tensor, state: Batch) -> Decoded:
        closed = self.closed.num_embeddings
        routes = state["routes"]

        # The decoder reads a token as the words that it was copied from, and as its entry in the closed list.
        leads_to_token = (routes[:, None, closed:] == tokens[..., None]) & (tokens[..., None] != NO_CHOICE)
        as_is, as_other = leads_to_token.chunk(2, dim=-1)
        sources = self._sources(torch.logical_or(as_is, as_other).float(), state)
        shares = sources / sources.sum(-1, keepdim=True).clamp(min=1)
        of_words = shares @ state["words"]
        of_closed_list = self.closed(tokens.clamp(max=closed - 1)) * (tokens < closed)[..., None]
        inputs = of_words + of_closed_list
        written = state["written"] + shares.cumsum(1)
        outputs, state = self.decoder(self._with_progress(inputs, written, state), state)

        hints = torch.stack(self._hints(sources, written, state), dim=-1)
        bonus = (hints * self._hint_weights(outputs, state).unsqueeze(2)).sum(-1)
        bonus = bonus.repeat(1, 1, 2)  # the same in both numbers
        pointing = self.queries(outputs) @ state["keys"].transpose(1, 2) / math.sqrt(outputs.size(-1)) + bonus
        scores = torch.cat([self.pick(outputs), pointing], dim=-1).float()
        by_route = scores.masked_fill(routes[:, None] == NO_CHOICE, -math.inf).softmax(-1)
        by_choice = torch.zeros_like(by_route).scatter_add(2, routes[:, None].expand_as(by_route), by_route)
        return Decoded(by_choice, written, torch.cat([inputs, outputs], dim=-1), state | {"written": written[:, -1:]})

    def _sources(self, matching: Tensor, state: Batch) -> Tensor:
        """[rows, steps, words]: the words that each token may have come from."""
        return matching

    def _with_progress(self, inputs: Tensor, written: Tensor, state: Batch) -> Tensor:
        """The decoder's inputs. A subclass may add to them."""
        return inputs

    def _hint_weights(self, outputs: Tensor, state: Batch) -> Tensor:
        weights: Tensor = self.hints(outputs)
        return weights

    def _hints(self, sources: Tensor, written: Tensor, state: Batch) -> list[Tensor]:
        """Each is [rows, steps, words]. `sources` marks the word that the step has just read."""
        return [_shift(sources, 1), _shift(sources, 2), written.clamp(max=1)]

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        target = batch["target"]
        return self._word_losses(self._decode_target(target, self.start(batch)), target)

    def _decode_target(self, target: Tensor, state: Batch) -> Decoded:
        """Teacher forcing: each step reads the target before its own."""
        return self._decode(preceding(target, START), state)

    def _word_losses(self, decoded: Decoded, target: Tensor) -> dict[str, Tensor]:
        log_probabilities = decoded.probabilities.clamp(min=LEAST_PROBABILITY).log()
        loss = nn.functional.nll_loss(log_probabilities.transpose(1, 2), target)
        if self.training and self.smoothing:
            possible = (decoded.state["uses"] > 0)[:, None]
            uniform_loss = -(log_probabilities * possible).sum(-1) / possible.sum(-1)
            loss = (1 - self.smoothing) * loss + self.smoothing * uniform_loss[target != IGNORE].mean()
        return {"loss": loss, "word_accuracy": accuracy(log_probabilities, target)}


def _shift(marks: Tensor, distance: int) -> Tensor:
    """Moves each mark to a later word."""
    return nn.functional.pad(marks, (distance, 0))[..., : marks.size(-1)]
