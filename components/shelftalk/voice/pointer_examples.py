"""Products and their labels, as the pointer network sees them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from tokenizers import Tokenizer

from shelftalk.nn.pointer_example import END, NO_CHOICE, PointerExample
from shelftalk.text.amounts import Role
from shelftalk.text.clean import loose_words, plain, squash
from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.normalize import Kind
from shelftalk.text.reading import Reading

# Where each family of features starts among the network's feature ids.
_KIND, _ROLE, _DIETARY, _REPEATED = 0, 16, 32, 34
_PIECES_PER_WORD = 6  # the rest of a long stock number tells the encoder nothing
_LONGEST_TOKEN = 6  # in words: "1 and a half to 2"
_NOUN_KINDS = (Kind.WORD, Kind.UNIT, Kind.CONTAINER)
_PRODUCT_FACTS = (Role.SIZE, Role.PACK, Role.COUNT)


def closed_list(lexicon: Lexicon) -> list[str]:
    units = [name for name, unit in lexicon.units.items() if unit.kind != "measure"]
    return list(dict.fromkeys(["<start>", "<end>", *lexicon.function_words, *units, "packs"]))


class ExampleMaker:
    def __init__(self, tokenizer: Tokenizer, closed: list[str], max_pieces: int) -> None:
        self.tokenizer, self.closed, self._max_pieces = tokenizer, closed, max_pieces
        self._closed_ids = {word: choice for choice, word in enumerate(closed)}
        self._first, self._last = tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=100_000)(self._split)

    def _split(self, word: str) -> list[int]:
        pieces: list[int] = self.tokenizer.encode(word, add_special_tokens=False).ids
        return pieces[:_PIECES_PER_WORD] or [self._last]

    def make(self, reading: Reading, label: str = "") -> PointerExample:
        tokens, features = reading.tokens, _features(reading)
        split = [self._pieces(text) for text, _ in tokens]
        if sum(map(len, split)) > self._max_pieces - 2:
            kept = self._fit_encoder(reading)
            tokens, features, split = (
                [tokens[at] for at in kept],
                [features[at] for at in kept],
                [split[at] for at in kept],
            )
        ids, other_number = dict(self._closed_ids), reading.lexicon.other_number
        as_is = [NO_CHOICE if kind == Kind.BREAK else ids.setdefault(text, len(ids)) for text, kind in tokens]
        as_other = [
            ids.setdefault(form, len(ids))
            if kind in _NOUN_KINDS and (form := other_number(text)) != text
            else NO_CHOICE
            for text, kind in tokens
        ]
        return PointerExample(
            pieces=[self._first, *chain.from_iterable(split), self._last],
            word_of_piece=[-1, *[at for at, pieces in enumerate(split) for _ in pieces], -1],
            features=features,
            as_is=as_is,
            as_other=as_other,
            choices=list(ids),
            target=[*align(label, list(ids)), END] if label else [],
        )

    def _fit_encoder(self, reading: Reading) -> list[int]:
        """The tokens to read. A long title gives up words from its end, but its facts last: amounts come late."""
        facts = {at for amount in reading.amounts if amount.role in _PRODUCT_FACTS for at in amount.span}
        facts |= {at for amount in reading.strengths for at in amount.span}
        facts |= {at for mention in reading.dietary for at in mention.span}
        facts |= {at for at, token in enumerate(reading.tokens) if token.kind in (Kind.BRAND, Kind.CONTAINER)}
        room, kept = self._max_pieces - 2, []
        for at in sorted(range(len(reading.tokens)), key=lambda at: at not in facts):
            room -= len(self._pieces(reading.tokens[at].text))
            if room < 0:
                break
            kept.append(at)
        return sorted(kept)


def _features(reading: Reading) -> list[tuple[int, ...]]:
    roles = {at: amount.role for amount in reading.amounts for at in amount.span}
    dietary = {at for mention in reading.dietary for at in mention.span}
    first_place = {token.text: at for at, token in reversed(list(enumerate(reading.tokens)))}
    return [
        (_KIND + kind, _ROLE + roles.get(at, 0), _DIETARY + (at in dietary), _REPEATED + (first_place[text] < at))
        for at, (text, kind) in enumerate(reading.tokens)
    ]


def align(label: str, choices: Sequence[str]) -> list[int]:
    """The label as choices, longest match first. A word that no choice gives is left out."""
    words = loose_words(plain(label))
    # "an" is left to `with_article`, which goes by the next word's sound.
    if words[:1] == ["an"]:
        words[0] = "a"
    by_key: dict[str, int] = {}
    for choice, text in list(enumerate(choices))[END + 1 :]:
        by_key.setdefault(squash(text), choice)
    target, at = [], 0
    while at < len(words):
        ends = range(min(at + _LONGEST_TOKEN, len(words)), at, -1)
        keys = [(squash(" ".join(words[at:end])), end) for end in ends] + [(plural(words[at]), at + 1)]
        key, at = next(((key, end) for key, end in keys if key in by_key), ("", at + 1))
        if key:
            target.append(by_key[key])
    return target
