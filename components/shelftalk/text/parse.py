"""A title after reading: its spans, and the facts that they state. Each fact is worked out on first use.

A "place" is an index into `Parse.tokens`. Variables that hold one are called `at`.
"""

from collections import Counter
from collections.abc import Collection, Iterable

from shelftalk.text.amounts import Amount, Role, find_amounts
from shelftalk.text.diet import Mention, SplitWords, find_diet_words, find_negations
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.remembered import lazy
from shelftalk.text.spans import OPTION_MARK, Kind, Span, spoken

_LONGEST_OPTION = 8  # tokens. Anything longer after an option's mark is a sentence, and no option.


class Parse:
    def __init__(self, spans: list[Span], brand: str, container: str, lexicon: Lexicon) -> None:
        self.spans = spans  # [brand ;] title [; size] [; container]
        self.brand = brand  # as it is said
        self.container = container
        self.lexicon = lexicon
        self.tokens = [token for span in spans for token in span.readings[0]]  # the likeliest reading of every span
        self.token_texts = [token.text for token in self.tokens]
        # By the spoken titles proposed for this product: their parses until they are checked, and then their faults.
        self.unchecked: dict[str, Parse] = {}
        self.faults: dict[str, list[str]] = {}

    def texts_of(self, kind: Kind) -> list[str]:
        return [token.text for token in self.tokens if token.kind == kind]

    @lazy
    def owners(self) -> list[Span]:
        """For each of `tokens`, the span that it was read from."""
        return [span for span in self.spans for _ in span.readings[0]]

    @lazy
    def span_numbers(self) -> list[int]:
        """For each of `tokens`, the index of its span. It tells apart two spans that are written alike."""
        return [number for number, span in enumerate(self.spans) for _ in span.readings[0]]

    @lazy
    def texts(self) -> frozenset[str]:
        """The texts of `tokens`."""
        return frozenset(self.token_texts)

    @lazy
    def offered(self) -> frozenset[str]:
        """The texts of the tokens of every reading, likely or not."""
        return frozenset(token.text for span in self.spans for reading in span.readings for token in reading)

    @lazy
    def spoken(self) -> str:
        return spoken(tuple(self.tokens))

    @lazy
    def first_word(self) -> int:
        """The place of the first plain word, or the end if there is none."""
        return next((at for at, token in enumerate(self.tokens) if token.kind == Kind.WORD), len(self.tokens))

    def text_before(self, at: int) -> str:
        return self.token_texts[at - 1] if at else ""

    def count_words(self, places: Iterable[int]) -> int:
        """Of the tokens at these places. "fluid ounce" is one token, and two words."""
        return len(" ".join([self.token_texts[at] for at in places]).split())

    @lazy
    def options(self) -> frozenset[int]:
        """The places of a variant's options, as "Mint" in "Green Tea -- Mint", and of the columns that follow them."""
        if OPTION_MARK not in [span.written for span in self.spans]:
            return frozenset()
        options: list[list[int]] = []
        start = 0
        for span in self.spans:
            is_field_break = not span.written
            if span.written == OPTION_MARK or (options and is_field_break):
                options.append([])
            end = start + len(span.readings[0])
            if options:
                options[-1] += range(start, end)
            start = end
        return frozenset(at for option in options if len(option) <= _LONGEST_OPTION for at in option)

    @lazy
    def _split(self) -> SplitWords:
        return SplitWords(self.tokens)

    def words(self, skip: Collection[int] = ()) -> list[str]:
        """The loose words of `tokens`, apart from the tokens at the places `skip`."""
        split = self._split
        if not skip:
            return list(filter(None, split.words))
        return [word for word, at in zip(split.words, split.places, strict=True) if word and at not in skip]

    @lazy
    def word_counts(self) -> Counter[str]:
        """How often each of `words` occurs, in the order of their first use."""
        return Counter(self.words())

    @lazy
    def amounts(self) -> list[Amount]:
        return find_amounts(self.tokens, self.lexicon)

    @lazy
    def other_amounts(self) -> list[Amount]:
        """The amounts of the less likely readings. Their places count from the start of their reading."""
        others = [reading for span in self.spans if len(span.readings) > 1 for reading in span.readings[1:]]
        return [amount for reading in others for amount in find_amounts(reading, self.lexicon)]

    @lazy
    def roles(self) -> frozenset[Role]:
        return frozenset(amount.role for amount in self.amounts)

    @lazy
    def claimed(self) -> frozenset[int]:
        """The places of the amounts that are claims, as in "15 gram protein"."""
        return frozenset(at for amount in self.amounts if amount.role == Role.CLAIM for at in amount.span)

    @lazy
    def strengths(self) -> list[Amount]:
        """The amounts that tell one product from the next, such as "500 milligram"."""
        return [amount for amount in self.amounts if amount.unit in self.lexicon.strengths]

    @lazy
    def diet_words(self) -> list[Mention]:
        return find_diet_words(self._split, self.lexicon)

    @lazy
    def negations(self) -> list[Mention]:
        return find_negations(self._split, self.lexicon)

    @lazy
    def negated(self) -> frozenset[int]:
        """The places of the negations' tokens."""
        return frozenset(at for mention in self.negations for at in mention.span)

    @lazy
    def dietary(self) -> list[Mention]:
        """The diet words and negations that a title must keep."""
        return self.diet_words + [mention for mention in self.negations if mention.fact in self.lexicon.avoided]

    @property
    def mention_spans(self) -> list[range]:
        """The places of each diet word and each negation."""
        return [mention.span for mention in self.diet_words + self.negations]
