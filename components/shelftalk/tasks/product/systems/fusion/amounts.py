"""A product with no model number is told from its other sizes only by its amount."""

from shelftalk.tasks.product.evidence.agreement import Agreement
from shelftalk.tasks.product.evidence.words import split_words


def drops_the_amount(title: str, evidence: Agreement) -> bool:
    """Whether the title has no model number, and lacks a size, count or pack that most listings state."""
    lexicon = evidence.lexicon
    if any(word.is_code for word in split_words(title, lexicon, lexicon.unit_reader)):
        return False
    lacking = evidence.lacking_kinds(title)
    return any(kind in lexicon.units and lexicon.units[kind].kind != "measure" for kind in lacking)
