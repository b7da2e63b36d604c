"""Drafts of spoken titles. The fact check passes a mere copy of the input, so a label must pass a few more checks."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from shelftalk.data.rows import PRODUCT_COLUMNS, Row
from shelftalk.lifecycle.review.correction_check import clean_title
from shelftalk.lifecycle.teaching.guides.base import Draft, Example, Guide, repetitions
from shelftalk.lifecycle.teaching.guides.injection import injected_text
from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS
from shelftalk.tasks.voice.systems.rules.head_noun import ENDS_THE_NAME
from shelftalk.tasks.voice.systems.rules.system import say
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.amounts import Role
from shelftalk.text.clean import loose_words, one_line
from shelftalk.text.grammar import plural
from shelftalk.text.language import foreign_language
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.parse import Parse
from shelftalk.text.reader import reader_of
from shelftalk.text.spans import Kind, Token, spoken

_SIGN = re.compile(r"[^\w '.-]|_|(?<!\S)-|-(?!\S)")  # apostrophes, points and hyphens may be part of a name
_MAY_BE_A_MODEL = re.compile(r"\d+ ?[a-z]", re.IGNORECASE)  # "50a" and "5000 l"
_LONGEST_COPY = 14  # words, which is what the style guide aims for
_LONGEST_PHRASE = 10  # words
_LEAST_SHARE_OF_WORDS = 0.25
_AMOUNTS_BOUGHT = (Role.SIZE, Role.PACK, Role.COUNT)


class VoiceGuide(Guide):
    file = "style.md"
    order = "Each message is one product. Reply with its voice title on one line, and with nothing else."
    examples = (
        Example(
            "title: Orlund Smoky Tomato Relish, 9.5 oz - Great on Burgers!\ncontainer: jar",
            "a 9.5 ounce jar of orlund smoky tomato relish",
        ),
        Example(
            "title: 18V Cordless Hedge Trimmer w/ 22 in. Blade, Green (HT-48211)\nbrand: Kestrow",
            "a kestrow 18 volt green cordless hedge trimmer with 22 inch blade",
        ),
        Example(
            "title: Velmora Repair Shampoo for Dry Hair | Salon Quality | 250ml",
            "250 milliliters of velmora repair shampoo for dry hair",
        ),
        Example(
            "title: NEW Tindle Kids' Cotton Ankle Socks, Navy, 6-Pack FREE SHIPPING",
            "a pack of 6 tindle kids' navy cotton ankle socks",
        ),
        Example("title: ASKRIM Bookcase, oak, 80x30 cm", "an askrim 80 by 30 centimeter oak bookcase"),
    )

    def prompt(self, item: Row) -> str:
        return "\n".join(f"{column}: {one_line(item[column])}" for column in PRODUCT_COLUMNS if item[column])

    def is_worth_asking(self, item: Row) -> bool:
        """No model's title is served for another language."""
        return not foreign_language(item["title"], item["brand"])

    def read(self, answer: Sequence[str], item: Row, lexicon: Lexicon) -> Draft:
        title = clean_title(answer[0]).lower()
        return Draft(title, _faults(title, item, lexicon), {VOICE.label: title})


def _faults(title: str, item: Row, lexicon: Lexicon) -> list[str]:
    product = {column: item[column] for column in PRODUCT_COLUMNS}
    if faults := VOICE.check_correction(title, [product], lexicon, ()):
        return faults
    reader = reader_of(lexicon)
    given = reader.read(product)
    said = reader.read_spoken(title, given)
    return [
        *injected_text(title, list(product.values()), lexicon),
        *repetitions(title),
        *(fault for check in _CHECKS for fault in check(title, said, given)),
    ]


def _too_long(title: str, said: Parse, given: Parse) -> Iterator[str]:
    count = len(title.split())
    if count > MAX_WORDS:
        yield f"has {count} words, and the limit is {MAX_WORDS}"


def _not_spoken(title: str, said: Parse, given: Parse) -> Iterator[str]:
    if sign := _SIGN.search(title):
        yield f"has the sign '{sign[0]}', which is not spoken"
    for span in said.spans:
        units = [token.text for token in span.readings[0] if token.kind == Kind.UNIT]
        is_shortened = any(not _word_forms(unit) <= _word_forms(span.written) for unit in units)
        if is_shortened and not _MAY_BE_A_MODEL.fullmatch(span.written):
            yield f"does not spell out '{span.written}'"


def _amount_left_behind(title: str, said: Parse, given: Parse) -> Iterator[str]:
    """As in "acme salsa 14 ounce". A size after a linking word belongs there: "a collar for dogs under 8 kilograms"."""
    if not said.amounts:
        return
    amount = said.amounts[-1]
    ends_the_title = amount.span.stop == len(said.tokens)
    before = {token.text for token in said.tokens[1 : amount.span.start]}
    if ends_the_title and amount.role in _AMOUNTS_BOUGHT and before.isdisjoint(given.lexicon.function_words):
        yield f"leaves '{spoken(tuple(said.tokens[amount.span.start :]))}' behind the product"


def _only_a_copy(title: str, said: Parse, given: Parse) -> Iterator[str]:
    """A copy is right for a title such as "Acme Yellow Mustard", but not if it lacks an amount's "of", or is long."""
    words = loose_words(title)
    if loose_words(said.spoken) != loose_words(given.spoken):
        return
    lacks_the_shape = "of" in say(given).title.split() and "of" not in words
    if lacks_the_shape or len(title.split()) > _LONGEST_COPY:
        yield "only copies the title"


def _lost_product(title: str, said: Parse, given: Parse) -> Iterator[str]:
    kept = _word_forms(title)
    nouns = _possible_nouns(given)
    if nouns and kept.isdisjoint(_word_forms(" ".join(nouns))):
        yield "does not name the product"
    by_rules = _word_forms(say(given).title) - set(map(plural, given.lexicon.function_words))
    if len(kept & by_rules) < _LEAST_SHARE_OF_WORDS * len(by_rules):
        yield "keeps too few of the title's words"


def _possible_nouns(given: Parse) -> list[str]:
    """The nouns that the word lists know, and the last word of each phrase. None for a pile of keywords."""
    lexicon = given.lexicon
    nouns = []
    for phrase in _phrases(given):
        if len(phrase) > _LONGEST_PHRASE:
            return []
        nouns += [word for word in phrase if word in lexicon.durable_forms or word in lexicon.used_up_forms]
        if len(phrase) > 1:  # a single word is mostly a color, a flavor or a brand
            nouns.append(phrase[-1])
    return nouns


def _phrases(given: Parse) -> Iterator[list[str]]:
    """The plain words between one punctuation mark or linking word and the next."""

    def ends_a_phrase(token: Token) -> bool:
        return token.kind == Kind.BREAK or token.text in ENDS_THE_NAME or token.text == "in"

    for is_the_end, tokens in groupby(given.tokens, ends_a_phrase):
        if not is_the_end:
            yield [token.text for token in tokens if token.kind == Kind.WORD and not re.search(r"\d", token.text)]


def _word_forms(text: str) -> set[str]:
    """The same for "mug" and "mugs"."""
    return set(map(plural, loose_words(text)))


_CHECKS: tuple[Callable[[str, Parse, Parse], Iterator[str]], ...] = (
    _too_long,
    _not_spoken,
    _amount_left_behind,
    _only_a_copy,
    _lost_product,
)
