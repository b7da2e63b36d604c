"""Marks the facts that a title keeps however long it then is, beside its brand and its noun."""

from collections.abc import Collection

from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.opening import Opening
from shelftalk.tasks.voice.length.tails import Tail
from shelftalk.tasks.voice.length.vocabulary import Finder, Vocabulary
from shelftalk.text.amounts import Role
from shelftalk.text.clean import token_words
from shelftalk.text.diet import SplitWords, find_diet_words, find_negations
from shelftalk.text.grammar import plural
from shelftalk.text.parse import Parse
from shelftalk.text.spans import Token


def require_facts(words: list[Word], opening: Opening, given: Parse, vocabulary: Vocabulary) -> None:
    _require_amounts(words, opening, given)
    _require_diet(words, given)
    options = {word for at in given.options for word in token_words(given.tokens[at].text)}
    options = {plural(word) for word in options.difference(given.lexicon.function_words)}
    for word in words:
        is_an_option = options and any(plural(each) in options for each in token_words(word.text))
        if is_an_option or word.text in vocabulary.lists.qualifiers:
            word.required = True


def _require_amounts(words: list[Word], opening: Opening, given: Parse) -> None:
    """Each number of packs, and the first size, count and strength that the title says."""
    facts = {amount.number: "strength" for amount in given.strengths}
    facts |= {amount.number: amount.role.name for amount in given.amounts if amount.role in (Role.SIZE, Role.COUNT)}
    facts |= {amount.number: f"{amount.number} packs" for amount in given.amounts if amount.role == Role.PACK}
    said = {facts.get(number) for quantity in opening.quantities for number in quantity.numbers}
    for word in words:
        if word.quantity:
            numbers = (*word.quantity.numbers, " to ".join(word.quantity.numbers))
            stated = {facts[number] for number in numbers if number in facts}
            word.required |= bool(stated - said)
            said |= stated


def _require_diet(words: list[Word], given: Parse) -> None:
    if not given.dietary:
        return
    lexicon = given.lexicon
    split = SplitWords.of([Token(word.text) for word in words])
    negations = [mention for mention in find_negations(split, lexicon) if mention.fact in lexicon.avoided]
    said = set()
    for mention in find_diet_words(split, lexicon) + negations:
        if mention.fact not in said:
            said.add(mention.fact)
            for at in mention.span:
                words[at].required = True


def require_models(words: list[Word], tails: list[Tail], noun: int, vocabulary: Vocabulary) -> None:
    """The product's own model, and the one that it is made to fit."""
    in_tails = {at for tail in tails for at in tail.places}
    for at, word in enumerate(words):
        if word.sort == Sort.CODE and at not in in_tails:
            word.required = True
            break
    is_accessory = words[noun].text in vocabulary.accessories
    for tail in tails:
        says_fit = tail.link in ("for", "fits") or words[tail.places.start].text == "compatible"
        if says_fit and _names_a_product(words, tail, is_accessory):
            words[tail.places.start].required = True
            break


def _names_a_product(words: list[Word], tail: Tail, is_accessory: bool) -> bool:
    inside = [words[at] for at in tail.places]
    if any(word.sort == Sort.CODE for word in inside):
        return True
    return is_accessory and any(word.may_be_a_noun and not word.text.endswith("ing") for word in inside)


def kept_places(texts: list[str], keep: Collection[str]) -> set[int]:
    """The places of the words of `keep`, whatever their case, hyphens and number."""
    if not keep:
        return set()
    places = [at for at, text in enumerate(texts) for _ in token_words(text)]
    said = [plural(word) for text in texts for word in token_words(text)]
    wanted = Finder(" ".join(map(plural, token_words(phrase))) for phrase in keep)
    return {places[at] for found in wanted.find(said) for at in found}
