"""The metrics of product titles."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from shelftalk.core.metrics import SPEED, Metrics, Scores, by_system
from shelftalk.data.listings.tokens import atoms, has_digit
from shelftalk.data.rows import Row
from shelftalk.tasks.product.fact_check import LINKS, faults
from shelftalk.text.clean import fold, one_line
from shelftalk.text.lexicon import Lexicon

_SEVERAL = 3  # listings, from which a product counts in `sbleu_3_listings`
# Any sign but those inside a word or a number: "kid's", "70/30", "1.5", "KD-55".
_BETWEEN_WORDS = re.compile(r"[^\w'’/.,-]|_|\W\W|(?<!\d)[.,]|[.,](?!\d)")

METRICS = Metrics(
    main="sbleu",
    chosen_by=("sbleu",),
    per_item="sbleu",
    headline=("sbleu", "raw_sbleu", "sbleu_cased", "sbleu_3_listings", "exact", "unlisted_word", "fallback"),
    plotted=("sbleu", "sbleu_cased", "exact", "invented_number", "fallback", SPEED),
    # Camargo de Souza et al. (2018)
    published=by_system(
        ("sbleu", "percent_judged_good"),
        {
            "slot-values": (17.1,),
            "most-frequent": (58.8,),
            "stack": (60.1, 37.7),
            "select": (68.9, 33.0),
            "stack-rescored": (66.4, 35.0),
        },
    ),
)


@cache
def _bleu(cased: bool) -> Any:
    from sacrebleu import BLEU  # slow to import, and writing titles does not need it

    return BLEU(lowercase=not cased, smooth_method="exp", effective_order=True)


def sentence_bleu(title: str, reference: str, *, cased: bool = False) -> float:
    """Of 4-grams, from 0 to 100, with Chen and Cherry's third smoothing."""
    return float(_bleu(cased).sentence_score(title, [reference]).score)


def score(rows: Sequence[Row], titles: Sequence[str], lexicon: Lexicon) -> Scores:
    pairs = list(zip(rows, titles, strict=True))
    bleu = [sentence_bleu(title, row["product_title"]) for row, title in pairs]
    cased_bleu = [sentence_bleu(title, row["product_title"], cased=True) for row, title in pairs]
    unlisted = [_unlisted(title, row["listings"].titles) for row, title in pairs]
    return {
        "sbleu": bleu,
        "sbleu_cased": cased_bleu,
        "sbleu_3_listings": _of_several_listings(bleu, rows),
        "sbleu_cased_3_listings": _of_several_listings(cased_bleu, rows),
        "exact": [title.split() == row["product_title"].split() for row, title in pairs],
        "invented_number": [any(map(has_digit, words)) for words in unlisted],
        "unlisted_word": [bool(words) for words in unlisted],
        "fact_check_passed": [not faults(title, row["listings"], lexicon) for row, title in pairs],
    }


def _of_several_listings(scores: Sequence[float], rows: Sequence[Row]) -> list[float]:
    """NaN leaves the other products out of the mean."""
    return [value if len(row["listings"]) >= _SEVERAL else math.nan for value, row in zip(scores, rows, strict=True)]


def _unlisted(title: str, listings: Sequence[str]) -> list[str]:
    """The words that no listing holds, without punctuation or spaces. It is kept apart from the fact check."""
    listed = " ".join("".join(atoms(text)) for listing in listings for text in {listing, one_line(listing)})
    words = ("".join(atoms(word)) for word in _BETWEEN_WORDS.split(fold(title)))
    return [word for word in words if word not in listed and word not in LINKS]
