"""Adds what a title needs and its listing lacks: the brand, the kind of product, and the color."""

from collections.abc import Sequence
from itertools import dropwhile

from shelftalk.data.listings.tokens import has_digit
from shelftalk.tasks.product.evidence.agreement import Agreement
from shelftalk.tasks.product.evidence.words import Word, is_common
from shelftalk.tasks.product.systems.consensus.kinds import kind_of, name_of
from shelftalk.tasks.product.systems.consensus.tidying import join_words, without_loose_ends


def completed(words: list[Word], evidence: Agreement) -> list[Word]:
    for name in (evidence.brand, evidence.maker):
        if name and not name.opens_a_word_of(join_words(words)):
            words = [name._replace(gap=" "), *words]
    kind = kind_of(evidence)
    words = _with_kind(words, kind, evidence)
    return _with_color(words, kind, evidence)


def _with_kind(words: list[Word], kind: list[Word], evidence: Agreement) -> list[Word]:
    """Sellers may each have their own word for the kind, so that none is agreed."""
    kind_forms = {word.form for word in kind}
    if kind_forms <= {word.form for word in words}:
        return words
    name = [word.form for word in name_of(words)]
    # If the name has a part of the kind, the whole kind takes its place.
    partly_said = [at for at in range(1, len(name)) if name[at] in kind_forms]
    if not partly_said and _may_name_a_kind(name[1:], kind[-1], evidence):
        return words
    cut = partly_said[0] if partly_said else len(name)
    rest = [words[at] for at in range(cut, len(words)) if at not in partly_said]
    return [*words[:cut], *(word._replace(gap=" ") for word in kind), *rest]


def _may_name_a_kind(forms: Sequence[str], noun: Word, evidence: Agreement) -> bool:
    """A noun that few listings have must not follow another: a "Ribbon" is no "Ribbon Printer"."""
    lexicon = evidence.lexicon
    if lexicon.kind_forms.intersection(forms):
        return True
    last = next((form for form in reversed(forms) if form not in lexicon.colors), "")
    return last.isalpha() and is_common(last) and evidence.count(noun.form) < len(evidence.offers) / 2


def _with_color(words: list[Word], kind: list[Word], evidence: Agreement) -> list[Word]:
    """A color that ends the title, or that it lacks, goes between a model number and the kind, or else last."""
    color = [word._replace(gap=" ") for word in evidence.color]
    if not color:
        return words
    color_forms = {word.form for word in color}
    kind_forms = [word.form for word in kind]
    from_color_on = dropwhile(lambda word: word.form not in color_forms, words)
    if any(word.form not in color_forms and word.form not in kind_forms for word in from_color_on):
        return words  # it may be a part of a name: "Black Edition"
    others = without_loose_ends(words, [word.form not in color_forms for word in words], evidence.lexicon)
    kind_start = len(others) - len(kind)
    ends_in_kind = kind_start > 0 and [word.form for word in others[kind_start:]] == kind_forms
    if ends_in_kind and has_digit(others[kind_start - 1].form):
        return [*others[:kind_start], *color, *others[kind_start:]]
    return [*others, *color]
