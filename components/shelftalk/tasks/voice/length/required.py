"""Marks the facts that a title keeps however long it then is, beside its brand, its noun and its model."""

from collections.abc import Collection, Iterable
from itertools import islice

from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.opening import Opening
from shelftalk.tasks.voice.length.tails import Tail, outside_tails
from shelftalk.tasks.voice.length.vocabulary import Finder, Vocabulary
from shelftalk.text.amounts import Role
from shelftalk.text.clean import token_words
from shelftalk.text.diet import SplitWords, find_diet_words, find_negations
from shelftalk.text.grammar import plural
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Token

_GROUPS = ("bundle", "combo", "kit", "lot", "pack", "set")
_ENDS_AN_AMOUNT = ("dollar", "dollars", "euro", "euros", "individually", "pound")  # "sold by the pound"
_ALSO_IN_A_TAIL = ("included", "only", "sample", "swatch")  # of the qualifiers. "with a toy" changes nothing.


def require_facts(words: list[Word], tails: list[Tail], opening: Opening, given: Parse, vocabulary: Vocabulary) -> None:
    _require_amounts(words, opening, given)
    _require_diet(words, given)
    _require_options(words, given)
    main = set(outside_tails(words, tails))
    for at, word in enumerate(words):
        if word.text in vocabulary.lists.qualifiers and (at in main or word.text in _ALSO_IN_A_TAIL):
            word.required = True
    for tail in tails:
        if tail.link == "by" and not given.brand:
            words[tail.places.start].required = True
    require_first(word for word in words if word.text in vocabulary.lists.dependents)
    if any(amount.unit in ("microgram", "milligram") for amount in given.strengths):
        # A dose needs the name of its drug.
        require_first(word for word in words if word.sort == Sort.OTHER and not vocabulary.is_everyday(word.text))


def require_first(words: Iterable[Word]) -> None:
    for word in islice(words, 1):
        word.required = True


def _require_options(words: list[Word], given: Parse) -> None:
    written = {word for at in given.options for word in token_words(given.tokens[at].text)}
    options = {plural(word) for word in written.difference(given.lexicon.function_words)}
    if options:
        for word in words:
            word.required |= any(plural(each) in options for each in token_words(word.text))


def _require_amounts(words: list[Word], opening: Opening, given: Parse) -> None:
    """Each number of packs, and the first size, count and strength that the title says."""
    facts = {amount.number: "strength" for amount in given.strengths}
    facts |= {amount.number: amount.role.name for amount in given.amounts if amount.role in (Role.SIZE, Role.COUNT)}
    facts |= {amount.number: f"{amount.number} packs" for amount in given.amounts if amount.role == Role.PACK}
    said = {facts.get(number) for quantity in opening.quantities for number in quantity.numbers}
    for at, word in enumerate(words):
        if word.quantity:
            numbers = (*word.quantity.numbers, " to ".join(word.quantity.numbers))
            stated = {facts[number] for number in numbers if number in facts}
            follows_a_group = at > 1 and words[at - 1].text == "of" and words[at - 2].text in _GROUPS
            word.required |= follows_a_group or bool(stated - said)
            said |= stated
        elif word.joined and word.sort != Sort.NUMBER and word.text in _ENDS_AN_AMOUNT:
            word.required = True


def _require_diet(words: list[Word], given: Parse) -> None:
    if not given.dietary:
        return
    lexicon = given.lexicon
    split = SplitWords([Token(word.text) for word in words])
    negations = [mention for mention in find_negations(split, lexicon) if mention.fact in lexicon.avoided]
    said = set()
    for mention in find_diet_words(split, lexicon) + negations:
        if mention.fact not in said:
            said.add(mention.fact)
            for at in mention.span:
                words[at].required = True


def kept_places(texts: list[str], keep: Collection[str]) -> set[int]:
    """The places of the words of `keep`, whatever their case, hyphens and number."""
    if not keep:
        return set()
    places = [at for at, text in enumerate(texts) for _ in token_words(text)]
    said = [plural(word) for text in texts for word in token_words(text)]
    wanted = Finder(" ".join(map(plural, token_words(phrase))) for phrase in keep)
    return {places[at] for found in wanted.find(said) for at in found}
