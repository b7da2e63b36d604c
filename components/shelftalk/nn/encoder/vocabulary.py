"""Text to an encoder's pieces and back, with any kind of tokenizer. It imports no torch."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from tokenizers import Tokenizer, decoders
from tokenizers.pre_tokenizers import ByteLevel

_RARE_CHARACTER = "\N{EGYPTIAN HIEROGLYPH A001}"
# How a piece that begins a word is marked.
_SENTENCEPIECE_SPACE = "▁"
_BYTE_LEVEL_SPACE = "Ġ"


def adapt_to_titles(tokenizer: Tokenizer) -> None:
    """In place, for a tokenizer as it comes with an encoder."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[MASK]" in a title is text
    # Words are often split one by one. With no space before it, a word would be read as the end of another.
    if isinstance(tokenizer.pre_tokenizer, ByteLevel):
        tokenizer.pre_tokenizer.add_prefix_space = True


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.start, self.end = tokenizer.encode("").ids  # such as [CLS] and [SEP]
        self.unknown = self._find_unknown()  # None if it can spell anything
        added = tokenizer.get_added_tokens_decoder()
        self.special = {piece for piece, token in added.items() if token.special and piece != self.unknown}

    def _find_unknown(self) -> int | None:
        """Each kind of tokenizer names it in another place, so it is found by trying."""
        pieces: list[int] = self.tokenizer.encode(_RARE_CHARACTER, add_special_tokens=False).ids
        if not pieces or _RARE_CHARACTER in self.join([self.text_of(piece) for piece in pieces]):
            return None
        return pieces[-1]

    def split(self, text: str) -> list[int]:
        """Without the start and the end."""
        pieces: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        if not self.tokenizer.encode_special_tokens or self.special.isdisjoint(pieces):
            return pieces
        return [part for piece in pieces for part in self._as_text(piece)]

    def _as_text(self, piece: int) -> list[int]:
        """SentencePiece finds "<mask>" in a text even when it is told not to. So that is spelled out."""
        if piece not in self.special:
            return [piece]
        letters = map(self.tokenizer.token_to_id, self.text_of(piece))
        return [letter for letter in letters if letter is not None]

    def text_of(self, piece: int) -> str:
        """With the tokenizer's marks, as in "##by". A network may have more ids than the tokenizer has pieces."""
        return self.tokenizer.id_to_token(piece) or ""

    def join(self, texts: Sequence[str]) -> str:
        """The text that these pieces make. WordPiece leaves a space on both sides of each sign."""
        joined: str = self._decoder.decode(list(texts))
        return joined.strip()

    @cached_property
    def _decoder(self) -> Any:
        own = self.tokenizer.decoder
        # WordPiece's own would guess at the spaces around signs.
        if own is not None and not isinstance(own, decoders.WordPiece):
            return own
        marked = "".join(self.tokenizer.encode("a a", add_special_tokens=False).tokens)
        if _SENTENCEPIECE_SPACE in marked:
            return decoders.Metaspace()
        if _BYTE_LEVEL_SPACE in marked:
            return decoders.ByteLevel()
        prefix = getattr(self.tokenizer.model, "continuing_subword_prefix", None)
        return decoders.WordPiece(prefix or "##", cleanup=False)

    def round_trip(self, text: str) -> str:
        """What is left of a text after splitting and joining."""
        return self.join([self.text_of(piece) for piece in self.split(text)])
