"""Mends a network's title where a word too many, a missing brand or a cut model number is all that is wrong with it."""

from collections.abc import Set

from shelftalk.tasks.product.evidence.agreement import Agreement
from shelftalk.tasks.product.evidence.words import Word, form_of, holds_code, split_words
from shelftalk.tasks.product.fact_check import outvoted, unsupported
from shelftalk.tasks.product.systems.consensus.spelling import Speller
from shelftalk.tasks.product.systems.consensus.tidying import join_words, without_loose_ends

_LONGEST_BRAND = 3  # words


def repaired(title: str, evidence: Agreement, set_phrases: Set[tuple[str, str]]) -> str:
    """In a set phrase such as "Dual SIM", the second word does not stand without the first."""
    lexicon = evidence.lexicon
    words = split_words(title, lexicon, lexicon.unit_reader)
    wrong = {*unsupported(words, evidence), *outvoted(words, evidence)}
    has_brand = evidence.brand is None or evidence.brand.opens_a_word_of(title)
    if not wrong and has_brand and evidence.model.is_in(title):
        return title
    wrong |= {at + 1 for at in wrong if tuple(word.form for word in words[at : at + 2]) in set_phrases}
    kept = without_loose_ends(words, [at not in wrong for at in range(len(words))], lexicon)
    if kept and not has_brand:
        kept = [*_words_before(kept[0], evidence), *kept]
    return join_words(_completed(kept, evidence.model.form) if evidence.model.form else kept)


def _words_before(first: Word, evidence: Agreement) -> list[Word]:
    """The whole brand, from a listing that has it right before the title's first word."""
    for offer in evidence.offers:
        forms = [word.form for word in offer.words[: _LONGEST_BRAND + 1]]
        if evidence.brand and forms[0] == evidence.brand.form and first.form in forms:
            return Speller(evidence).spell(offer.words[: forms.index(first.form)])
    return []


def _completed(words: list[Word], model: str) -> list[Word]:
    """Puts back the end of the agreed model number, if most of it is there."""
    if holds_code(join_words(words), model):
        return words
    for length in range(len(model) - 1, len(model) // 2, -1):
        for at, word in enumerate(words):
            if form_of(join_words(words[: at + 1])).endswith(model[:length]):
                # In a form, a point parts two numbers.
                rest = model[length:].replace(".", "/").upper()
                return [*words[:at], word._replace(text=word.text + rest), *words[at + 1 :]]
    return words
