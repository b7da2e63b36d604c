"""The metrics of voice titles. Those about facts stand apart from the reader, so they can show its mistakes."""

import math
from collections.abc import Sequence

from shelftalk.system import Row
from shelftalk.text.brands import brand_key
from shelftalk.text.clean import plain
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import Reader
from shelftalk.voice.fact_check import faults
from shelftalk.voice.lost_facts import invented_numbers, lost_facts, numbers


def score(rows: Sequence[Row], served: Sequence[Row], lexicon: Lexicon) -> dict[str, list[float]]:
    # `evaluate` takes seconds to import, and writing titles does not need it.
    from shelftalk.evaluation.metrics import RepeatedWords, Rouge, scored_words

    references, texts = ([row["voice_title"] for row in each] for each in (rows, served))
    pairs = list(zip(rows, texts, strict=True))
    reader = Reader(lexicon)
    return {
        **Rouge().compute(predictions=texts, references=references, per_title=True),
        "exact": [scored_words(text) == scored_words(row["voice_title"]) for row, text in pairs],
        **RepeatedWords().compute(predictions=texts, references=references, per_title=True),
        "same_numbers": [bool(text) and numbers(text) == numbers(row["voice_title"]) for row, text in pairs],
        "invented_number": [bool(invented_numbers(text, row["voice_title"], row)) for row, text in pairs],
        "brand_kept": [_brand_kept(row, text) for row, text in pairs],
        "facts_kept": [not lost_facts(text, row["voice_title"], row) for row, text in pairs],
        "fact_check_passed": [not faults(text, reader.read(row), reader) for row, text in pairs],
    }


def _brand_kept(row: Row, text: str) -> float:
    """Counted only where the reference says the brand."""
    brand = brand_key(plain(row["true_brand"] or row["brand"]))
    return brand in brand_key(text) if brand and brand in brand_key(plain(row["voice_title"])) else math.nan
