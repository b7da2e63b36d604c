"""Products and their labels, as the pointer network sees them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from tokenizers import Tokenizer

from shelftalk.nn.pointer.example import END, NO_CHOICE, PointerExample
from shelftalk.tasks.voice.systems.pointer.inputs import Word
from shelftalk.text.clean import loose_words, plain, squash
from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.spans import Kind

_PIECES_PER_WORD = 6  # the rest of a long stock number tells the encoder nothing
_LONGEST_TOKEN = 6  # in words: "1 and a half to 2"
_NOUN_KINDS = (Kind.WORD, Kind.UNIT, Kind.CONTAINER)


def closed_list(lexicon: Lexicon) -> list[str]:
    units = [name for name, unit in lexicon.units.items() if unit.kind != "measure"]
    return list(dict.fromkeys(["<start>", "<end>", *lexicon.function_words, *units, "packs", "pair"]))


class ExampleMaker:
    def __init__(self, tokenizer: Tokenizer, closed: list[str], max_pieces: int) -> None:
        self.tokenizer, self.closed, self._max_pieces = tokenizer, closed, max_pieces
        self._closed_ids = {word: choice for choice, word in enumerate(closed)}
        self._first, self._last = tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=100_000)(self._split)

    def _split(self, word: str) -> list[int]:
        pieces: list[int] = self.tokenizer.encode(word, add_special_tokens=False).ids
        return pieces[:_PIECES_PER_WORD] or [self._last]

    def fit_encoder(self, words: Sequence[Word]) -> list[Word]:
        """The words to read. A long title gives up words from its end, but its facts last: amounts come late."""
        room, kept = self._max_pieces - 2, []
        for at in sorted(range(len(words)), key=lambda at: not words[at].is_fact):
            room -= len(self._pieces(words[at].token.text))
            if room < 0:
                break
            kept.append(at)
        return [words[at] for at in sorted(kept)]

    def make(self, words: Sequence[Word], lexicon: Lexicon, label: str = "") -> PointerExample:
        """`words` fit the encoder."""
        tokens = [word.token for word in words]
        split = [self._pieces(text) for text, _ in tokens]
        ids = dict(self._closed_ids)
        as_is = [NO_CHOICE if kind == Kind.BREAK else ids.setdefault(text, len(ids)) for text, kind in tokens]
        as_other = [
            ids.setdefault(form, len(ids))
            if kind in _NOUN_KINDS and (form := lexicon.other_number(text)) != text
            else NO_CHOICE
            for text, kind in tokens
        ]
        return PointerExample(
            pieces=[self._first, *chain.from_iterable(split), self._last],
            word_of_piece=[-1, *[at for at, pieces in enumerate(split) for _ in pieces], -1],
            features=[word.features for word in words],
            as_is=as_is,
            as_other=as_other,
            choices=list(ids),
            target=[*align(label, list(ids)), END] if label else [],
        )


def align(label: str, choices: Sequence[str]) -> list[int]:
    """The label as choices, longest match first. A word that no choice gives is left out."""
    words = loose_words(plain(label))
    # "an" is left to `with_article`, which goes by the next word's sound.
    if words[:1] == ["an"]:
        words[0] = "a"
    by_text = {text: choice for choice, text in enumerate(choices)}
    as_labelled = {squash(word): word for word in plain(label).lower().split()}
    by_key: dict[str, int] = {}
    for choice, text in list(enumerate(choices))[END + 1 :]:
        # Of "men's" and "mens", the one that the label has.
        by_key.setdefault(key := squash(text), by_text.get(as_labelled.get(key, text), choice))
    target, at = [], 0
    while at < len(words):
        ends = range(min(at + _LONGEST_TOKEN, len(words)), at, -1)
        keys = [(squash(" ".join(words[at:end])), end) for end in ends] + [(plural(words[at]), at + 1)]
        key, at = next(((key, end) for key, end in keys if key in by_key), ("", at + 1))
        if key:
            target.append(by_key[key])
    return target
