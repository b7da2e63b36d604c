"""The listings that their product's title would misname: those of another model, color, size or amount."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from shelftalk.data.listings.product import Listings
from shelftalk.tasks.product.evidence.cleaning import clean_listing
from shelftalk.tasks.product.evidence.words import Word, forms_in, holds_code, split_words
from shelftalk.tasks.product.feed.amounts import amount_key
from shelftalk.tasks.product.systems.consensus.system import consensus
from shelftalk.text.lexicon import Lexicon

_MODEL = "model"
_NUMBER = "number"
_SIZE = "garment size"
_DIET = "diet word"
_NOT_COMPETING = frozenset((_NUMBER, _SIZE, _DIET))  # a bare "2" or "S" may be anything
_GARMENT_SIZES = frozenset(("xxs", "xs", "s", "m", "l", "xl", "xxl", "xxxl", "small", "medium", "large"))
_SHORTEST_MODEL = 3  # letters and digits. Two name only a range: "i5".


class _Facts(NamedTuple):
    text: str
    values: Mapping[str, set[str]]  # its colors, sizes, amounts, diet words and model numbers, by their kind
    other_words: tuple[str, ...]
    forms: frozenset[str]  # of the values, and of every stretch of the title


def own_titles(title: str, listings: Listings, lexicon: Lexicon) -> dict[str, str]:
    """For each listing's title that `title` cannot stand for, that listing alone as `consensus` cleans it."""
    rows = {row["title"]: row for row in listings.rows}
    if len(rows) < 2:
        return {}
    cleaned = {written: clean_listing(written, listings, lexicon) for written in rows}
    facts = {text: _facts_of(text, lexicon) for text in cleaned.values()}
    worded_alike = Counter(each.other_words for each in facts.values())
    of_the_title = _facts_of(title, lexicon)

    found = {}
    for written, row in rows.items():
        own = facts[cleaned[written]]
        # A shop writes its variants alike, but for the facts that tell them apart.
        is_a_variant = worded_alike[own.other_words] > 1
        if _contradicts(own, of_the_title) or (is_a_variant and _says_more(own, of_the_title)):
            alone = consensus(Listings([row], listings.boilerplate), lexicon)
            found[written] = alone[0].text if alone else ""
    return found


def own_title_if_more_exact(title: str, listings: Listings, lexicon: Lexicon) -> dict[str, str]:
    """As `own_titles`, for a shop's only title of a product. No other seller doubts its facts, so none may be lost."""
    [written] = listings.titles
    of_the_title = _facts_of(title, lexicon)
    if not _says_more(_facts_of(clean_listing(written, listings, lexicon), lexicon), of_the_title):
        return {}  # a quick test, which settles most
    alone = consensus(listings, lexicon)
    is_more_exact = alone and _says_more(_facts_of(alone[0].text, lexicon), of_the_title)
    return {written: alone[0].text} if is_more_exact else {}


def _says_more(own: _Facts, title: _Facts) -> bool:
    return any(not values <= title.forms for values in own.values.values())


def _contradicts(own: _Facts, title: _Facts) -> bool:
    """Each has a value of one kind that the other lacks."""
    for kind in own.values.keys() & title.values.keys() - _NOT_COMPETING:
        if kind == _MODEL and _share_a_model(own, title):
            continue
        if own.values[kind] - title.forms and title.values[kind] - own.forms:
            return True
    return False


def _share_a_model(own: _Facts, title: _Facts) -> bool:
    """One is enough, as sellers add stock numbers of their own. They also add letters, such as those of a country."""
    return any(holds_code(own.text, code) for code in title.values[_MODEL]) or bool(own.values[_MODEL] & title.forms)


def _facts_of(title: str, lexicon: Lexicon) -> _Facts:
    values: dict[str, set[str]] = defaultdict(set)
    other_words = []
    for word in split_words(title, lexicon, lexicon.unit_reader):
        if kind := _kind_of(word, lexicon):
            values[kind].add(amount_key(word) or word.form)
        elif word.form:
            other_words.append(word.form)
    return _Facts(title, values, tuple(other_words), forms_in(title).union(*values.values()))


def _kind_of(word: Word, lexicon: Lexicon) -> str:
    if word.is_code:
        is_a_model = len(word.form) >= _SHORTEST_MODEL and any(map(str.isalpha, word.form))
        return _MODEL if is_a_model else _NUMBER
    if word.form in lexicon.colors:
        return "color"
    if word.text.lower().replace("-", " ") in lexicon.diet_forms:
        return _DIET
    return _SIZE if word.form in _GARMENT_SIZES else word.unit
