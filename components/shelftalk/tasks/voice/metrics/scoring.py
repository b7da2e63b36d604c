"""The metrics of voice titles. Those about facts stand apart from the reader, so they can show its mistakes."""

import math
from collections.abc import Sequence

from shelftalk.core.metrics import SPEED, Metrics, Scores, by_system
from shelftalk.data.rows import Row
from shelftalk.tasks.voice.checks.fact_check import faults
from shelftalk.tasks.voice.metrics.lost_facts import invented_numbers, lost_facts, numbers
from shelftalk.text.brands import brand_key
from shelftalk.text.clean import plain
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reader import Reader

METRICS = Metrics(
    main="rougeL",
    chosen_by=("rougeL", "facts_kept"),  # ROUGE-L alone hardly notices one dropped fact
    per_item="rougeL",
    headline=(
        "rougeL",
        "facts_kept",
        "raw_rougeL",
        "exact",
        "same_numbers",
        "brand_kept",
        "invented_number",
        "fallback",
    ),
    plotted=(
        *("rouge1", "rouge2", "rougeL"),
        *("facts_kept", "facts_kept_in_surest_half", "calibration_error"),
        *("same_numbers", "invented_number", "brand_kept"),
        *("fact_check_passed", "duplicates", SPEED),
    ),
    # Kedia, Mantha et al. (2021)
    published=by_system(
        ("rouge1", "rouge2", "rougeL", "duplicates", "human_mean"),
        {
            "seq2seq": (0.7951, 0.6607, 0.7883, 0.2571),
            "ptrnet": (0.8965, 0.8053, 0.8956, 0.2398),
            "ptrnet-coverage": (0.8917, 0.8042, 0.8800, 0.3041),
            "transformer": (0.9271, 0.8581, 0.9201, 0.1879, 4.24),
            "bert": (0.9229, 0.8409, 0.9138, 0.1726, 4.38),
            "ebert": (0.9317, 0.8631, 0.9250, 0.1493, 4.41),
        },
    ),
    calibrated_to="facts_kept",
)


def score(rows: Sequence[Row], texts: Sequence[str], lexicon: Lexicon) -> Scores:
    # `evaluate` takes seconds to import, and writing titles does not need it.
    from shelftalk.tasks.voice.metrics.rouge import RepeatedWords, Rouge, scored_words

    references = [row["voice_title"] for row in rows]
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
