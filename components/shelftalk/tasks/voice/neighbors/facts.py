"""What a product's input states, in a form that ignores case, punctuation, word order and sellers' talk."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from shelftalk.data.rows import Row
from shelftalk.tasks.voice.systems.rules.parts import spoken_words
from shelftalk.text.amounts import Amount, Role
from shelftalk.text.clean import TRADEMARK, plain, squash, token_words
from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.parse import Parse
from shelftalk.text.reader import reader_of
from shelftalk.text.spans import Kind

# They say what the next word is, and state nothing themselves: "Color Red" is "Red".
LABELS = ("color", "colour", "item", "model", "number", "size", "sku", "style", "type")
# After a number, these say what it measures: "2 feet wide".
_SIDES = ("deep", "diameter", "high", "long", "tall", "thick", "wide")
_METRIC = ("centiliter", "gram", "kilogram", "liter", "milliliter")
_SPELLINGS = {"aluminium": "aluminum", "flavour": "flavor", "grey": "gray", "multicolour": "multicolor"}
_ALWAYS_PRAISE = ("amazing", "bargain", "bestseller", "delicious", "excellent", "wow")
# A part of a title that has only these words is sellers' talk. Beside others they may be a name: "Great White".
_PRAISE = frozenset(
    {*_ALWAYS_PRAISE, "authentic", "best", "buy", "choice", "deal", "exclusive", "genuine", "great", "ideal", "new"}
    | {"offer", "perfect", "popular", "price", "quality", "rated", "sale", "seller", "top", "value"}
)
# Of the talk about a product's condition, this leaves it the same product. "Like new" and "open box" do not.
_STILL_NEW = re.compile(r"^new|sealed|warranty|guarantee|latest|retail", re.IGNORECASE)


class Piece(NamedTuple):
    """Tokens that are said together or not at all, such as a word, an amount, a code or a negation."""

    places: range
    facts: tuple[str, ...]  # none for a linking word or a label


Part = list[Piece]  # between two marks of punctuation


class Statement(NamedTuple):
    """A product's input without sellers' talk."""

    parse: Parse
    parts: list[Part]

    def texts(self, piece: Piece) -> list[str]:
        return [self.parse.tokens[at].text for at in piece.places]

    def words(self, pieces: Iterable[Piece]) -> list[str]:
        """As they are said. A slash between two words is "and"."""
        tokens = self.parse.tokens
        places = [at for piece in pieces for at in piece.places]
        spoken = [at for at in places if tokens[at].kind != Kind.BREAK]
        if not spoken:
            return []
        slashes = [at for at in places if tokens[at].text == "/" and spoken[0] < at < spoken[-1]]
        between_words = [at for at in slashes if (tokens[at - 1].text + tokens[at + 1].text).isalpha()]
        return " ".join(spoken_words(self.parse, sorted(spoken + between_words))).split()

    def facts(self) -> frozenset[str]:
        return frozenset(fact for part in self.parts for piece in part for fact in piece.facts)

    def compounds(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """The fact that two neighboring words would be as one word, and their own facts."""
        for first, second in pairwise(self.parse.words()):
            if not (first[-1].isdigit() and second[0].isdigit()):
                yield _word_fact(first + second), (_word_fact(first), _word_fact(second))


def read_statement(row: Row, lexicon: Lexicon) -> Statement:
    parse = reader_of(lexicon).read({**row, "title": _without_talk(row["title"], lexicon)})
    pieces = _pieces(parse)
    parts = [list(part) for is_break, part in groupby(pieces, lambda piece: _ends_a_part(piece, parse)) if not is_break]
    return Statement(parse, parts[:1] + [part for part in parts[1:] if not _is_praise(part, parse)])


def split_compounds(facts: Iterable[str], compounds: Mapping[str, tuple[str, str]]) -> frozenset[str]:
    """So that "teabags" states what "tea bags" does."""
    return frozenset(word for fact in facts for word in compounds.get(fact, (fact,)))


def _without_talk(title: str, lexicon: Lexicon) -> str:
    talk = lexicon.terms.any_term
    text = plain(title)
    cut = talk["condition"].sub(lambda found: " , " if _STILL_NEW.search(found[0]) else found[0], text)
    for pattern in (talk["shipping"], talk["price"], _any_phrase(tuple(lexicon.filler))):
        cut = pattern.sub(lambda found: " , " if found[0] else "", cut)  # an empty list matches everywhere
    return title if cut == text else cut  # the reader has just read the title as it is written


@lru_cache(maxsize=8)
def _any_phrase(phrases: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, phrases))})\b", re.IGNORECASE)


def _ends_a_part(piece: Piece, parse: Parse) -> bool:
    at = piece.places[0]
    text, kind = parse.tokens[at]
    follows_label = parse.text_before(at) in LABELS
    return kind == Kind.BREAK and text not in ("/", TRADEMARK) and not follows_label


def _is_praise(part: Part, parse: Parse) -> bool:
    """Such as "Best Value" and "Great for Parties"."""
    words = [parse.tokens[at].text for piece in part for at in piece.places]
    if part[0].places[0] in parse.options:
        return False
    has_number = any(map(str.isdigit, "".join(words)))
    opens_a_use = words[0] in ("great", "ideal", "perfect") and words[1:2] == ["for"] and not has_number
    return opens_a_use or _PRAISE.issuperset(words)


def _pieces(parse: Parse) -> list[Piece]:
    joined = _joined_to_the_last(parse)
    starts = [at for at in range(len(parse.tokens)) if at not in joined]
    special = _special_facts(parse)
    pieces = []
    for start, end in pairwise([*starts, len(parse.tokens)]):
        places = range(start, end)
        known = [special[at] for at in places if at in special]
        facts = [fact for fact in known if fact] if known else _plain_facts(places, parse)
        pieces.append(Piece(places, tuple(facts)))
    return pieces


def _joined_to_the_last(parse: Parse) -> set[int]:
    """The places of the tokens that belong to the same piece as the token before."""
    tokens = parse.tokens
    joined = {at for span in parse.mention_spans for at in span[1:]}
    for amount in parse.amounts:
        joined.update(amount.span[1:])
        is_named = amount.next_word in _SIDES or amount.next_word in parse.lexicon.spoken_measures
        if is_named:
            joined.add(amount.span.stop)
    # One span is one piece, as in "4 by 6 inch". But "6pk/12oz" has two amounts, which could stand apart.
    with_a_count = {parse.span_numbers[amount.span.start] for amount in parse.amounts if _counts(amount)}
    for at in range(1, len(tokens)):
        number = parse.span_numbers[at]
        has_break = Kind.BREAK in (tokens[at - 1].kind, tokens[at].kind)
        same_span = number == parse.span_numbers[at - 1] and number not in with_a_count
        is_doubled = tokens[at] == tokens[at - 1] and tokens[at].kind == Kind.WORD  # "extra extra large"
        if (same_span or is_doubled) and not has_break and tokens[at].kind != Kind.BRAND:
            joined.add(at)
    return joined


def _counts(amount: Amount) -> bool:
    return amount.role in (Role.PACK, Role.COUNT)


def _special_facts(parse: Parse) -> dict[int, str]:
    """Those that can be written in several ways, by their first place. An empty one states nothing."""
    facts = {mention.span[0]: mention.fact for mention in parse.diet_words}
    facts |= {mention.span[0]: f"no {mention.fact}" for mention in parse.negations}
    for amount in filter(_counts, parse.amounts):
        facts[amount.span[0]] = "" if amount.number == "1" else f"{amount.number} count"
    for first, second in pairwise(parse.amounts):
        if _restates(first, second):
            facts[second.span[0]] = ""
    return facts


def _restates(first: Amount, second: Amount) -> bool:
    """As in "16 oz (454 g)"."""
    side_by_side = second.span.start - first.span.stop <= 1
    other_system = (first.unit in _METRIC) != (second.unit in _METRIC)
    return first.role == second.role == Role.SIZE and side_by_side and other_system and "pair" not in first.unit


def _plain_facts(places: range, parse: Parse) -> list[str]:
    tokens = [parse.tokens[at] for at in places if parse.tokens[at].kind != Kind.BREAK]
    texts = [token.text for token in tokens if token.text not in LABELS]
    if any(token.kind == Kind.NUMBER for token in tokens):
        return [" ".join(texts)]
    if len(texts) == 1 and texts[0] in parse.lexicon.function_words:
        return texts if _is_a_name(places[0], parse) else []
    if len(texts) == 1 and _is_praise_in_a_name(places[0], parse):
        return []
    words = [word for text in texts for word in _comparable_words(text, parse.lexicon)]
    doubled = [f"{word} {word}" for word, following in pairwise(words) if word == following]
    return [_word_fact(word) for word in words] + doubled


def _comparable_words(text: str, lexicon: Lexicon) -> list[str]:
    """A code stays whole. An abbreviation is spelled out, and a hyphen divides words."""
    if any(map(str.isdigit, text)):
        return [squash(text)]
    [spelled_out, *_] = lexicon.other_readings.get(text) or [text]
    return [word for word in token_words(spelled_out) if word not in ("and", "of", "to")]


def _is_praise_in_a_name(at: int, parse: Parse) -> bool:
    """Amid a name, "new" is more likely that of "Papua New Guinea"."""
    text = parse.tokens[at].text
    return text in _ALWAYS_PRAISE or (text == "new" and (at == parse.first_word or _is_last_of_part(at, parse)))


def _is_last_of_part(at: int, parse: Parse) -> bool:
    return at + 1 == len(parse.tokens) or parse.tokens[at + 1].kind == Kind.BREAK


def _is_a_name(at: int, parse: Parse) -> bool:
    """Is this function word that of "Type A" or "iPhone 8 Plus"?"""
    if parse.tokens[at].text not in ("a", "plus") or not at:
        return False
    has_label = parse.text_before(at) in (*LABELS, "grade", "vitamin")
    return has_label or _is_last_of_part(at, parse) or parse.tokens[at - 1].kind == Kind.NUMBER


def _word_fact(word: str) -> str:
    is_a_word = word.isalpha() and len(word) > 2
    return plural(_SPELLINGS.get(word, word)) if is_a_word else word
