"""From a system's candidates to the title that leaves the product."""

from collections.abc import Sequence
from typing import Any

from shelftalk.system import Candidate, Row
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.reading import Reader, reader_of
from shelftalk.voice import rules
from shelftalk.voice.fact_check import faults


def serve(rows: Sequence[Row], candidates: Sequence[Sequence[Candidate]], lexicon: Lexicon) -> list[dict[str, Any]]:
    reader = reader_of(lexicon)
    return [_choose(row, found, reader) for row, found in zip(rows, candidates, strict=True)]


def check(title: str, rows: Sequence[Row], lexicon: Lexicon) -> list[str]:
    [row], reader = rows, reader_of(lexicon)
    return faults(title, reader.read(row), reader)


def _choose(row: Row, candidates: Sequence[Candidate], reader: Reader) -> dict[str, Any]:
    reading = reader.read(row)
    why = ""
    for candidate in candidates:
        found = faults(candidate.text, reading, reader)
        if not found:
            return _output(candidate.text, round(candidate.confidence, 4), "ok", "")
        why = why or "; ".join(found)
    why = f"the model's title {why or 'is missing'}"
    by_rules = rules.say(reading)
    if not faults(by_rules, reading, reader):
        return _output(by_rules, 0.0, "fallback", f"{why}; written by rules")
    # The input itself is what every title is checked against, so it needs no check.
    if own_words := rules.own_words(reading):
        return _output(own_words, 0.0, "fallback", f"{why}; these are the input's own words")
    return _output("", 0.0, "rejected", "the title has no words to say")


def _output(title: str, confidence: float, status: str, reason: str) -> dict[str, Any]:
    return {"voice_title": title, "confidence": confidence, "status": status, "reason": reason}
