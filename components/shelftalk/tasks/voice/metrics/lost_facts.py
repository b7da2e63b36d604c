"""What a spoken title loses or misreads, judged by its reference.

It uses neither the reader nor the fact check, so that it can show their mistakes.
"""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from shelftalk.data.rows import Row
from shelftalk.text.clean import loose_words, plain
from shelftalk.text.grammar import plural

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+")
_LONGEST_COMPOUND = 4  # words that another title may write as one: "tea bags" and "teabags"
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBER_WORDS = {word: value for value, word in enumerate(_CARDINALS, start=1)} | {"twin": 2, "triple": 3}
# With no number before it, such a unit means one: "Milk, Gallon".
_LONE_UNIT = re.compile(r"(?<!\d )(?<![\w-])(?:gal|gallon|qt|quart|pint|liter|litre|ltr)\b", re.IGNORECASE)
_SAME_WORD = {"small": "s", "medium": "m", "large": "l", "extra": "x", "count": "pack", "litre": "liter"}


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """One form for "berry", "berries" and "berry's", and one for "3" and "3.0"."""
    if _NUMBER.fullmatch(word):
        return str(float(word)).removesuffix(".0")
    word = _SAME_WORD.get(word, word)
    if len(word) < 3 or not word[-3:].isalpha():  # "6s" is a model, and no plural
        return word
    return re.sub(r"(?<=..)[eisy]+$", "", plural(word))


def _stems(text: str) -> list[str]:
    return [_stem(word) for word in loose_words(plain(text))]


_NO_FACTS = frozenset(_stems("a an the and or plus with for of in on to by from at per one pair pack size number"))
_PACKAGES = frozenset(
    _stems(
        "pack piece pair set lot case box bag bottle can jar jug tub tube pouch roll carton tray tin cup bar sachet "
        "strip bundle packet canister container"
    )
)
# All that can stand before the last "of" in "a 4 pack of 1 and a half fluid ounce cans of".
_AMOUNT_WORDS = _PACKAGES | frozenset(
    _stems(
        "a an and to half quarter third eighth one two three four five six dozen "
        "fluid ounce pound gallon quart pint liter milliliter gram kilogram milligram foot meter yard square cubic"
    )
)


def lost_facts(title: str, reference: str, row: Row) -> list[str]:
    """Empty if `title` says all that `reference` does, and no false number. Extra words are no fault."""
    said = _stems(title)
    if not said:
        return ["is empty"]
    invented = invented_numbers(title, reference, row)
    false_amounts = _numbers_bought(said) - _numbers_bought(_stems(reference))
    return [
        *(f"lacks '{word}'" for word in _missing_words(reference, said)),
        *(f"invents the number {number:.12g}" for number in sorted(invented)),
        *(f"says {number} as the amount bought" for number in sorted(false_amounts)),
    ]


def numbers(text: str) -> list[float]:
    return sorted(float(written.replace(",", "")) for written in _NUMBER.findall(html.unescape(text)))


def invented_numbers(title: str, reference: str, row: Row) -> set[float]:
    """The title's numbers that neither the reference nor the input has. A comma or a point may be read either way."""
    written = " ".join(row.get(column, "") for column in ("title", "brand", "size"))
    given = f"{html.unescape(written)} {plain(written)}"
    in_words = {_NUMBER_WORDS[word] for word in loose_words(given) if word in _NUMBER_WORDS}
    if _LONE_UNIT.search(given):
        in_words.add(1)
    as_decimals = re.sub(r"(?<=\d),(?=\d)", ".", given)
    as_punctuation = re.sub(r",|(?<!\d)\.|\.(?=\d+/)", " ", given)
    return set(numbers(title)) - set(numbers(f"{given} {as_decimals} {as_punctuation} {reference}")) - in_words


def _missing_words(reference: str, said: Sequence[str]) -> list[str]:
    words = loose_words(plain(reference))
    stems = [_stem(word) for word in words]
    heard = {compound for _, compound in _compounds(said)}
    covered: set[int] = set()
    for places, compound in _compounds(stems):
        if compound in heard:
            covered.update(places)
    # "a box of 6" and "a pack of 6" get the shopper the same, as do "1 gallon of" and "a gallon of".
    covered.update(at for at in range(_amount_length(stems)) if stems[at] in _PACKAGES or stems[at] == "1")
    missing = (words[at] for at, stem in enumerate(stems) if at not in covered and stem not in _NO_FACTS)
    return list(dict.fromkeys(missing))


def _compounds(stems: Sequence[str]) -> Iterator[tuple[range, str]]:
    """Each word, and each short run of words written as one, with the places that it covers."""
    for start in range(len(stems)):
        for end in range(start + 1, min(start + _LONGEST_COMPOUND, len(stems)) + 1):
            yield range(start, end), "".join(stems[start:end])


def _amount_length(stems: Sequence[str]) -> int:
    """How many opening words say how much is bought: 5 in "a 6 ounce can of tuna"."""
    length = 0
    for at, stem in enumerate(stems):
        if stem == "of":
            length = at + 1
        elif stem not in _AMOUNT_WORDS and not _NUMBER.fullmatch(stem):
            break
    return length


def _numbers_bought(stems: Sequence[str]) -> set[str]:
    length = _amount_length(stems)
    found = {stem for stem in stems[:length] if _NUMBER.fullmatch(stem)}
    if length and not found:  # "a pack of 4" has its number behind the "of"
        found = {stem for stem in stems[length : length + 1] if stem.isdigit()}
    return found - {"1"}  # one of anything misleads nobody
