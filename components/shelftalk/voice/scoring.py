"""The metrics of voice titles. Those about facts stand apart from the normalizer, so they can show its mistakes."""

import html
import math
import re
from collections.abc import Sequence

from shelftalk.system import Row
from shelftalk.text.clean import plain
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reading import Reader, brand_key
from shelftalk.voice.fact_check import faults

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+")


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
        "same_numbers": [bool(text) and _numbers(text) == _numbers(row["voice_title"]) for row, text in pairs],
        "invented_number": [not _known_numbers(row).issuperset(_numbers(text)) for row, text in pairs],
        "brand_kept": [_brand_kept(row, text) for row, text in pairs],
        "fact_check_passed": [not faults(text, reader.read(row), reader) for row, text in pairs],
    }


def _numbers(text: str) -> list[float]:
    return sorted(float(written.replace(",", "")) for written in _NUMBER.findall(html.unescape(text)))


def _known_numbers(row: Row) -> set[float]:
    """Those of the reference and of the input, where a comma or a point may be a decimal sign or punctuation."""
    given = html.unescape(f"{row['title']} {row['brand']} {row['size']}")
    as_decimals, as_punctuation = re.sub(r"(?<=\d),(?=\d)", ".", given), re.sub(r",|(?<!\d)\.", " ", given)
    return set(_numbers(f"{given} {as_decimals} {as_punctuation} {row['voice_title']}"))


def _brand_kept(row: Row, text: str) -> float:
    """Counted only where the reference says the brand."""
    brand = brand_key(plain(row["true_brand"] or row["brand"]))
    return brand in brand_key(text) if brand and brand in brand_key(plain(row["voice_title"])) else math.nan
