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

_SEVERAL = 3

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
    from sacrebleu import BLEU  # writing titles does not need it

    return BLEU(lowercase=not cased, smooth_method="exp", effective_order=True)


def sentence_bleu(title: str, reference: str, *, cased: bool = False) -> float:
    """Of 4-grams, from 0 to 100, with Chen and Cherry's third smoothing."""
    return float(_bleu(cased).sentence_score(title, [reference]).score)


def score(rows: Sequence[Row], titles: Sequence[str], lexicon: Lexicon) -> Scores:
    pairs = list(zip(rows, titles, strict=True))
    found = {
        "sbleu": [sentence_bleu(title, row["product_title"]) for row, title in pairs],
        "sbleu_cased": [sentence_bleu(title, row["product_title"], cased=True) for row, title in pairs],
    }
    several = [len(row["listings"]) >= _SEVERAL for row in rows]
    unlisted = [_unlisted(title, row["listings"].titles) for row, title in pairs]
    return {
        **found,
        **{
            f"{name}_{_SEVERAL}_listings": [
                v if counted else math.nan for v, counted in zip(values, several, strict=True)
            ]
            for name, values in found.items()
        },
        "exact": [title.split() == row["product_title"].split() for row, title in pairs],
        "invented_number": [any(map(has_digit, words)) for words in unlisted],
        "unlisted_word": [bool(words) for words in unlisted],
        "fact_check_passed": [not faults(title, row["listings"], lexicon) for row, title in pairs],
    }


def _unlisted(title: str, listings: Sequence[str]) -> list[str]:
    """The words that no listing holds, without punctuation or spaces. It is kept apart from the fact check."""
    listed = " ".join("".join(atoms(text)) for listing in listings for text in {listing, one_line(listing)})
    words = ("".join(atoms(word)) for word in re.split(r"[^\w'’/.,-]|_|\W\W|(?<!\d)[.,]|[.,](?!\d)", fold(title)))
    return [word for word in words if word not in listed and word not in LINKS]
