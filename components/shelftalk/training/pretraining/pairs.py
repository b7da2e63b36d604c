"""Descriptions as pretraining examples, with some words masked: two spans, or one if no next sentence is learned."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer

from shelftalk.nn.encoder.vocabulary import Vocabulary
from shelftalk.nn.tensors import IGNORE, Batch, mask_of, pad
from shelftalk.training.pretraining.settings import Pretraining

Document = list[list[int]]  # sentences of word pieces
# How the second span relates to the first, as BERT's own head has it.
IS_NEXT = 0
IS_RANDOM = 1
_SPECIAL_PIECES = 3  # [CLS] first [SEP] second [SEP]
_FATE_WEIGHTS = (8, 1, 1)  # BERT's: a chosen piece becomes [MASK], becomes a random piece, or stays
_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s+(?=[A-Z])|\s*•\s*")


@dataclass(frozen=True)
class MaskedPair:
    pieces: list[int]
    segments: list[int]
    hidden: list[int]  # the true piece at each masked place, IGNORE elsewhere
    relation: int  # IGNORE if there is no second span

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
        self._vocabulary = Vocabulary(tokenizer)
        self._settings = settings
        self._mask = mask_token
        self._vocabulary_size = tokenizer.get_vocab_size()
        self._room = settings.max_tokens - _SPECIAL_PIECES

    def documents(self, texts: Sequence[str]) -> list[Document]:
        documents = []
        for text in texts:
            sentences = map(self._vocabulary.split, _SENTENCE_END.split(text))
            documents.append([sentence for sentence in sentences if sentence])
        return [document for document in documents if _length(document) > 1]

    def count_sequences(self, documents: Sequence[Document]) -> int:
        return sum(len(self._runs(document)) for document in documents)

    def pairs(self, documents: Sequence[Document], rng: random.Random) -> list[MaskedPair]:
        pairs = []
        for at, document in enumerate(documents):
            for first, second in self._spans(document, rng):
                relation = rng.choice((IS_NEXT, IS_RANDOM))
                if relation == IS_RANDOM:
                    # No longer than the true one, or length alone would tell them apart.
                    second = _span_of_another(documents, at, rng)[: len(second)]
                pairs.append(self._masked(first, second, relation, rng))
        return pairs

    def single_spans(self, documents: Sequence[Document], rng: random.Random) -> list[MaskedPair]:
        """In place of `pairs`, for an encoder that learns no next sentence."""
        runs = [run for document in documents for run in self._runs(document)]
        return [self._masked(_joined(run), [], IGNORE, rng) for run in runs]

    def _runs(self, document: Document) -> list[Document]:
        """Runs of sentences that fill a sequence."""
        runs: list[Document] = [[]]
        for sentence in document:
            if runs[-1] and _length(runs[-1]) + len(sentence) > self._room:
                runs.append([])
            runs[-1].append(sentence[: self._room])
        return runs

    def _spans(self, document: Document, rng: random.Random) -> Iterator[tuple[list[int], list[int]]]:
        """Each run cut in two: between sentences, or else in the middle."""
        for run in self._runs(document):
            pieces = _joined(run)
            if len(run) > 1:
                sentences_in_first = rng.randrange(1, len(run))
                cut = _length(run[:sentences_in_first])
            else:
                cut = len(pieces) // 2
            if cut:
                yield pieces[:cut], pieces[cut:]

    def _masked(self, first: list[int], second: list[int], relation: int, rng: random.Random) -> MaskedPair:
        first_segment = [self._vocabulary.start, *first, self._vocabulary.end]
        second_segment = [*second, self._vocabulary.end] if second else []
        pieces = first_segment + second_segment
        segments = [0] * len(first_segment) + [1] * len(second_segment)
        special_places = (0, len(first_segment) - 1, len(pieces) - 1)
        places = [at for at in range(len(pieces)) if at not in special_places]
        count = min(self._settings.max_masked, max(1, round(self._settings.mask_share * len(places))))
        hidden = [IGNORE] * len(pieces)
        for at in rng.sample(places, count):
            hidden[at] = pieces[at]
            fates = (self._mask, rng.randrange(self._vocabulary_size), pieces[at])
            pieces[at] = rng.choices(fates, _FATE_WEIGHTS)[0]
        return MaskedPair(pieces, segments, hidden, relation)


def _span_of_another(documents: Sequence[Document], own: int, rng: random.Random) -> list[int]:
    """From a random sentence of another document to its end. Like a true second span, it avoids the first sentence."""
    other = documents[(own + rng.randrange(1, len(documents))) % len(documents)]
    earliest = 1 if len(other) > 1 else 0
    return _joined(other[rng.randrange(earliest, len(other)) :])


def _joined(sentences: Document) -> list[int]:
    return [piece for sentence in sentences for piece in sentence]


def _length(sentences: Document) -> int:
    return sum(map(len, sentences))
