"""Descriptions as BERT's pretraining examples: two spans, some words masked."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer

from shelftalk.nn.tensors import IGNORE, Batch, mask_of, pad
from shelftalk.training.pretraining.settings import Pretraining

Document = list[list[int]]  # sentences of word pieces
IS_NEXT, IS_RANDOM = 0, 1  # as BERT's own head has them
_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s+(?=[A-Z])|\s*•\s*")


@dataclass(frozen=True)
class MaskedPair:
    pieces: list[int]
    segments: list[int]
    hidden: list[int]  # the true piece at each masked place, IGNORE elsewhere
    relation: int

    def __len__(self) -> int:
        return len(self.pieces)


def collate(pairs: Sequence[MaskedPair]) -> Batch:
    return {
        "pieces": pad([pair.pieces for pair in pairs]),
        "mask": mask_of([pair.pieces for pair in pairs]),
        "segments": pad([pair.segments for pair in pairs]),
        "hidden": pad([pair.hidden for pair in pairs], IGNORE),
        "relation": torch.tensor([pair.relation for pair in pairs]),
    }


class PairMaker:
    def __init__(self, tokenizer: Tokenizer, mask_token: int, settings: Pretraining) -> None:
        self._tokenizer, self._mask, self._settings = tokenizer, mask_token, settings
        self._first, self._separator = tokenizer.encode("").ids
        self._vocabulary = tokenizer.get_vocab_size()
        self._room = settings.max_tokens - 3

    def documents(self, texts: Sequence[str]) -> list[Document]:
        documents = []
        for text in texts:
            encoded = self._tokenizer.encode_batch(_SENTENCE_END.split(text), add_special_tokens=False)
            documents.append([sentence.ids for sentence in encoded if sentence.ids])
        return [document for document in documents if sum(map(len, document)) > 1]

    def pairs(self, documents: Sequence[Document], rng: random.Random) -> list[MaskedPair]:
        pairs = []
        for at, document in enumerate(documents):
            for first, second in self._spans(document, rng):
                relation = rng.choice((IS_NEXT, IS_RANDOM))
                if relation == IS_RANDOM:
                    other = documents[(at + rng.randrange(1, len(documents))) % len(documents)]
                    # No longer than the true one, or length alone would tell them apart.
                    start = rng.randrange(len(other) > 1, len(other))
                    second = [piece for sentence in other[start:] for piece in sentence][: len(second)]
                pairs.append(self._masked(first, second, relation, rng))
        return pairs

    def _spans(self, document: Document, rng: random.Random) -> Iterator[tuple[list[int], list[int]]]:
        """Runs of sentences that fill a sequence, each cut in two between sentences, or else in the middle."""
        runs: list[Document] = [[]]
        for sentence in document:
            if runs[-1] and sum(map(len, runs[-1])) + len(sentence) > self._room:
                runs.append([])
            runs[-1].append(sentence[: self._room])
        for run in runs:
            pieces = [piece for sentence in run for piece in sentence]
            cut = sum(map(len, run[: rng.randrange(1, len(run))])) if len(run) > 1 else len(pieces) // 2
            if cut:
                yield pieces[:cut], pieces[cut:]

    def _masked(self, first: list[int], second: list[int], relation: int, rng: random.Random) -> MaskedPair:
        pieces = [self._first, *first, self._separator, *second, self._separator]
        places = [at for at in range(1, len(pieces) - 1) if at != len(first) + 1]
        count = min(self._settings.max_masked, max(1, round(self._settings.mask_share * len(places))))
        hidden = [IGNORE] * len(pieces)
        for at in rng.sample(places, count):
            hidden[at] = pieces[at]
            [pieces[at]] = rng.choices((self._mask, rng.randrange(self._vocabulary), pieces[at]), weights=(8, 1, 1))
        return MaskedPair(pieces, [0] * (len(first) + 2) + [1] * (len(second) + 1), hidden, relation)
