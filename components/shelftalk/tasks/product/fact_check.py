"""A product title says only what its own listings say, keeps their brand and model, and has no sellers' talk."""

import re
from collections.abc import Iterator, Sequence

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.seller_talk import find_talk
from shelftalk.data.listings.shop_marks import find_barcodes
from shelftalk.data.listings.tokens import key
from shelftalk.data.rows import Row
from shelftalk.tasks.product.evidence.agreement import Agreement, evidence_of
from shelftalk.tasks.product.evidence.cleaning import find_shops
from shelftalk.tasks.product.evidence.words import LONGEST_SPLIT_CODE, Word, form_of, forms_in, split_words
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon

LINKS = ("", "and", "for", "in", "with")  # they state nothing. A sign has the empty form.


def check(title: str, rows: Sequence[Row], lexicon: Lexicon) -> list[str]:
    return faults(title, Listings(rows), lexicon)


def faults(title: str, listings: Listings, lexicon: Lexicon) -> list[str]:
    if not key(title):
        return ["says nothing"]
    evidence = evidence_of(listings, lexicon)
    words = split_words(title, lexicon, lexicon.unit_reader)
    found = [
        *(f"has the sellers' talk '{talk[0]}'" for talk in find_talk(title, listings, lexicon.terms)),
        *(f"has the barcode '{title[start:end]}'" for start, end in find_barcodes(title)),
        *(f"names the shop '{title[start:end].strip(' |-–—')}'" for start, end in find_shops(title, listings, lexicon)),
    ]
    # What was cleaned out of the listings would be called unlisted too.
    if not found:
        found += [_why_unsupported(words[at], listings) for at in unsupported(words, evidence)]
    found += [f"states '{words[at].text}', where most listings have another" for at in outvoted(words, evidence)]
    found += _losses(title, evidence)
    return list(dict.fromkeys(found))


def unsupported(words: Sequence[Word], evidence: Agreement) -> Iterator[int]:
    """The places of the words that none of the product's own listings has."""
    for at, word in enumerate(words):
        if word.form not in LINKS and not evidence.count(word.form) and not _is_cut_from_a_code(words, at, evidence):
            yield at


def _is_cut_from_a_code(words: Sequence[Word], at: int, evidence: Agreement) -> bool:
    """Letters may be cut off or apart: "QE65Q7F" for "qe65q7fam", and "502 IX UK" for "502ixuk". Digits may not."""
    end = at + 1
    codes = [start for start in range(max(end - LONGEST_SPLIT_CODE, 0), end) if words[start].is_code]
    if not codes:
        return False
    form = form_of(" ".join(word.text for word in words[codes[-1] : end]))
    pattern = re.compile(rf"(?<!\d){re.escape(form)}(?!\d)")
    return any(pattern.search(listed) for listed in evidence.code_forms)


def _why_unsupported(word: Word, listings: Listings) -> str:
    in_a_stray = any(word.form in forms_in(one_line(title)) for title in set(listings.titles))
    return f"states '{word.text}', which only a stray listing has" if in_a_stray else unlisted(word.text)


def unlisted(word: str) -> str:
    return f"states '{word}', which no listing has"


def outvoted(words: Sequence[Word], evidence: Agreement) -> Iterator[int]:
    """The places of the colors and amounts that stand in for those which most listings agree on."""
    if not evidence.agreed_values:
        return
    missing = evidence.lacking_kinds(" ".join(word.text for word in words))
    for at, word in enumerate(words):
        if evidence.kind_of_value(word) in missing and evidence.count(word.form):
            yield at


def _losses(title: str, evidence: Agreement) -> list[str]:
    lost = []
    if evidence.brand and not evidence.brand.opens_a_word_of(title):
        lost.append(f"loses the brand '{evidence.brand.text}'")
    if not evidence.model.is_in(title):
        lost.append(f"loses the model '{evidence.model.form}'")
    return lost
