"""Words as the encoder's word pieces. A pointer copies whole words, so it has to know which pieces make each."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from shelftalk.nn.encoder.vocabulary import Vocabulary
from shelftalk.nn.pointer.example import NO_WORD

_CACHED_WORDS = 100_000
_SPECIAL_PIECES = 2  # [CLS] and [SEP]


class EncoderInput(NamedTuple):
    pieces: list[int]
    word_of_piece: list[int]


class PieceSplitter:
    def __init__(self, tokenizer: Tokenizer, max_pieces: int, pieces_per_word: int) -> None:
        self.room = max_pieces - _SPECIAL_PIECES  # for the pieces of words
        self.split = lru_cache(maxsize=_CACHED_WORDS)(self._split)
        self._vocabulary = Vocabulary(tokenizer)
        self._pieces_per_word = pieces_per_word

    def _split(self, word: str) -> list[int]:
        """Every word gets a piece, even one that the tokenizer drops."""
        return self._vocabulary.split(word)[: self._pieces_per_word] or [self._vocabulary.end]

    def encode(self, words: Sequence[str]) -> EncoderInput:
        pieces = []
        word_of_piece = []
        for at, word in enumerate(words):
            of_word = self.split(word)
            pieces += of_word
            word_of_piece += [at] * len(of_word)
        return EncoderInput([self._vocabulary.start, *pieces, self._vocabulary.end], [NO_WORD, *word_of_piece, NO_WORD])
