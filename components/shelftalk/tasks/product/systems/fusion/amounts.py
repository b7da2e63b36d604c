"""A product with no model number is told from its other sizes only by its amount."""

from shelftalk.tasks.product.evidence.agreement import Agreement
from shelftalk.tasks.product.evidence.words import forms_in, split_words


def drops_the_amount(title: str, evidence: Agreement) -> bool:
    """Whether the title has no model number, and lacks a size, count or pack that most listings state."""
    lexicon = evidence.lexicon
    if any(word.is_code for word in split_words(title, lexicon, lexicon.unit_reader)):
        return False
    said = forms_in(title)
    lacking = [kind for kind, forms in evidence.agreed_values.items() if forms.isdisjoint(said)]
    return any(kind in lexicon.units and lexicon.units[kind].kind != "measure" for kind in lacking)
