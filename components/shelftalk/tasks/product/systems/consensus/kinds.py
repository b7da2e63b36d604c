"""Which words of the listings say what kind of product it is."""

from collections.abc import Sequence

from shelftalk.tasks.product.evidence.agreement import Agreement
from shelftalk.tasks.product.evidence.words import Word, is_common

_ABOUT_SOMETHING_ELSE = ("with", "for", "fits", "includes", "including")


def name_of(words: Sequence[Word]) -> Sequence[Word]:
    """A title's words before it turns to extras, or to what it fits."""
    for at, word in enumerate(words):
        if at > 1 and word.form in _ABOUT_SOMETHING_ELSE:
            return words[:at]
    return words


def kind_of(evidence: Agreement) -> list[Word]:
    """Such as "Washing Machine". It is empty if no listing has a noun that the word lists know."""
    phrases = (_kind_in(name_of(offer.words), evidence) for offer in evidence.offers)
    found = [phrase for phrase in phrases if phrase]
    return max(found, key=lambda phrase: (evidence.count(phrase[-1].form), len(phrase)), default=[])


def _kind_in(words: Sequence[Word], evidence: Agreement) -> list[Word]:
    """One listing's known noun that most listings have, with the word after or before it if that belongs to it."""
    nouns = evidence.lexicon.kind_forms
    places = [at for at in range(1, len(words)) if words[at].form in nouns]  # the first word is the brand
    if not places:
        return []
    at = max(places, key=lambda at: (evidence.count(words[at].form), at))
    noun = words[at]
    following = words[at + 1] if at + 1 < len(words) else None
    if following and following.form in nouns and evidence.is_agreed(following.form):
        return [noun, following]
    if at > 1 and _modifies(words[at - 1], noun, evidence):
        return [words[at - 1], noun]
    return [noun]


def _modifies(before: Word, word: Word, evidence: Agreement) -> bool:
    """A plain word belongs to the next if most listings that have that one put it there: "Fridge Freezer"."""
    lexicon = evidence.lexicon
    is_plain = is_common(before.form) and before.form.isalpha() and not word.opens_clause
    if not is_plain or before.form in lexicon.no_brands or before.form in lexicon.terms.finishes:
        return False
    return evidence.count(before.form + word.form) > evidence.count(word.form) * 2 / 3
