"""Products and their labels, as the pointer network sees them."""

from collections.abc import Mapping, Sequence

from tokenizers import Tokenizer

from shelftalk.nn.pointer.example import END, NO_CHOICE, SPECIAL_WORDS, PointerExample
from shelftalk.nn.pointer.pieces import PieceSplitter
from shelftalk.tasks.voice.systems.pointer.inputs import InputWord
from shelftalk.text.clean import loose_words, plain, squash
from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.spans import Kind

_PIECES_PER_WORD = 6  # the rest of a long stock number tells the encoder nothing
_LONGEST_TOKEN = 6  # in words: "1 and a half to 2"
_NOUN_KINDS = (Kind.WORD, Kind.UNIT, Kind.CONTAINER)


def closed_list(lexicon: Lexicon) -> list[str]:
    """The words that a title may have although its input lacks them."""
    units = [name for name, unit in lexicon.units.items() if unit.kind != "measure"]
    return list(dict.fromkeys([*SPECIAL_WORDS, *lexicon.function_words, *units, "packs", "pair"]))


class ExampleMaker:
    def __init__(self, tokenizer: Tokenizer, closed: list[str], max_pieces: int) -> None:
        self.closed = closed
        self._closed_choices = {word: choice for choice, word in enumerate(closed)}
        self._splitter = PieceSplitter(tokenizer, max_pieces, _PIECES_PER_WORD)

    def fit_encoder(self, words: Sequence[InputWord]) -> list[InputWord]:
        """The words to read. A long title gives up words from its end, but its facts last: amounts come late."""
        facts_first = sorted(range(len(words)), key=lambda at: not words[at].is_fact)
        room = self._splitter.room
        kept = []
        for at in facts_first:
            room -= len(self._splitter.split(words[at].token.text))
            if room < 0:
                break
            kept.append(at)
        return [words[at] for at in sorted(kept)]

    def make(self, words: Sequence[InputWord], lexicon: Lexicon, label: str = "") -> PointerExample:
        """`words` fit the encoder."""
        tokens = [word.token for word in words]
        choices = dict(self._closed_choices)

        def choice_of(text: str) -> int:
            return choices.setdefault(text, len(choices))

        as_is = [NO_CHOICE if token.kind == Kind.BREAK else choice_of(token.text) for token in tokens]
        as_other = []
        for token in tokens:
            other = lexicon.other_number(token.text) if token.kind in _NOUN_KINDS else token.text
            as_other.append(NO_CHOICE if other == token.text else choice_of(other))
        pieces, word_of_piece = self._splitter.encode([token.text for token in tokens])
        return PointerExample(
            pieces=pieces,
            word_of_piece=word_of_piece,
            features=[word.features for word in words],
            as_is=as_is,
            as_other=as_other,
            choices=list(choices),
            target=[*align(label, list(choices)), END] if label else [],
        )


def align(label: str, choices: Sequence[str]) -> list[int]:
    """The label as choices, longest match first. A word that no choice gives is left out."""
    words = loose_words(plain(label))
    # "an" is left to `with_article`, which goes by the next word's sound.
    if words[:1] == ["an"]:
        words[0] = "a"
    by_key = _choices_by_key(label, choices)
    target = []
    while words:
        choice, length = _longest_match(words, by_key)
        if choice is not None:
            target.append(choice)
        words = words[length:]
    return target


def _choices_by_key(label: str, choices: Sequence[str]) -> dict[str, int]:
    """By their squashed text. Of two that share it, as "men's" and "mens" do, the one that the label has."""
    by_text = {text: choice for choice, text in enumerate(choices)}
    in_the_label = {squash(word): word for word in plain(label).lower().split()}
    by_key: dict[str, int] = {}
    for choice in range(len(SPECIAL_WORDS), len(choices)):
        key = squash(choices[choice])
        preferred = in_the_label.get(key, choices[choice])
        by_key.setdefault(key, by_text.get(preferred, choice))
    return by_key


def _longest_match(words: Sequence[str], by_key: Mapping[str, int]) -> tuple[int | None, int]:
    """The choice that `words` begin with, if there is one, and how many of them to pass."""
    for length in range(min(_LONGEST_TOKEN, len(words)), 0, -1):
        key = squash(" ".join(words[:length]))
        if key in by_key:
            return by_key[key], length
    return by_key.get(plural(words[0])), 1
