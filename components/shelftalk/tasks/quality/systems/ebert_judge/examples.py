"""From listings to what the network of `ebert-judge` reads and learns."""

from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

from shelftalk.core.question import named_issues
from shelftalk.data.rows import Row
from shelftalk.nn.encoder.vocabulary import Vocabulary
from shelftalk.nn.networks.classifier_example import UNLABELLED, ClassifierExample
from shelftalk.tasks.quality.features import feature_table
from shelftalk.tasks.quality.issues import ISSUES
from shelftalk.tasks.quality.systems.ebert_judge.marks import NO_MARK, marked_words

# The network's targets: whether the title is good, and then each issue.
GOOD = 0
EACH_ISSUE = slice(1, None)

_PIECES_PER_WORD = 6
_CACHED_WORDS = 100_000


class ExampleMaker:
    def __init__(self, tokenizer: Tokenizer, features: Sequence[str], max_pieces: int) -> None:
        self.features = list(features)
        self._vocabulary = Vocabulary(tokenizer)
        self._room = max_pieces - 2  # beside the start and the end
        self._pieces = lru_cache(maxsize=_CACHED_WORDS)(self._split)

    def make(self, items: Sequence[Row]) -> list[ClassifierExample]:
        table = feature_table(items, self.features).tolist()
        return [self._example(item, features) for item, features in zip(items, table, strict=True)]

    def _split(self, word: str) -> list[int]:
        return self._vocabulary.split(word)[:_PIECES_PER_WORD]

    def _example(self, item: Row, features: list[float]) -> ClassifierExample:
        words = marked_words(item["title"], item["listings"])
        marked = [(piece, mark) for word, mark in words for piece in self._pieces(word)]
        if len(marked) > self._room:  # the middle goes, because sellers add their own words at both ends
            first_half = self._room // 2
            second_half = self._room - first_half
            marked = marked[:first_half] + marked[-second_half:]
        ids = [self._vocabulary.start, *(piece for piece, _ in marked), self._vocabulary.end]
        marks = [NO_MARK, *(mark for _, mark in marked), NO_MARK]
        return ClassifierExample(ids, marks, features, _targets(item))


def _targets(item: Row) -> list[int]:
    good = item.get("good") == "1"
    named = named_issues(item.get("issues", "")) & ISSUES.keys()
    if not good and not named:  # it has an issue all the same, and nobody has said which
        return [0] + [UNLABELLED] * len(ISSUES)
    return [int(good)] + [int(issue in named) for issue in ISSUES]
