"""The words that a network has met in training. It has no grounds for dropping any other."""

from collections import Counter
from collections.abc import Iterable, Set

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import atoms
from shelftalk.tasks.product.evidence.agreement import Agreement
from shelftalk.tasks.product.evidence.words import forms_in

_FEWEST_PRODUCTS = 10
_SHARE_IN_A_SMALL_SHOP = 0.01  # of its products, where that is fewer
_MOST_UNKNOWN = 0.3  # of the dropped words


def familiar_words(products: Iterable[Listings]) -> frozenset[str]:
    words_of_each = [_words(listings) for listings in products]
    least = min(_FEWEST_PRODUCTS, _SHARE_IN_A_SMALL_SHOP * len(words_of_each))
    products_with = Counter(word for words in words_of_each for word in words)
    return frozenset(word for word, count in products_with.items() if count >= least)


def _words(listings: Listings) -> set[str]:
    return {atom for title in listings.titles for atom in atoms(title) if atom.isalpha()}


def drops_unknown_words(title: str, evidence: Agreement, familiar: Set[str]) -> bool:
    """Whether a good part of the agreed words that the title lacks are new to the network."""
    agreed = {form for form in evidence.word_forms if form.isalpha() and evidence.is_agreed(form)}
    dropped = agreed - forms_in(title)
    return len(dropped - familiar) > _MOST_UNKNOWN * len(dropped)
