"""From a system's candidates to the title that is served."""

from collections.abc import Sequence

from shelftalk.core.results import Candidates, Title
from shelftalk.data.rows import Row
from shelftalk.tasks.voice.checks.fact_check import MAX_WORDS, faults
from shelftalk.tasks.voice.own_words import as_written, own_words
from shelftalk.tasks.voice.systems.rules import system as rules
from shelftalk.text.brands import find_brand
from shelftalk.text.language import foreign_language
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.parse import Parse
from shelftalk.text.reader import Reader, reader_of


def check(title: str, rows: Sequence[Row], lexicon: Lexicon) -> list[str]:
    [row] = rows
    reader = reader_of(lexicon)
    return faults(title, reader.read(row), reader)


def choose(row: Row, candidates: Candidates, lexicon: Lexicon) -> Title:
    reader = reader_of(lexicon)
    parse = reader.read(row)
    if language := foreign_language(row["title"], row.get("brand", "")):
        reason = f"the title is not English, and seems to be {language}; these are the input's own words"
        return Title(_in_its_own_language(row, parse), 0.0, "fallback", reason)
    why = ""
    for candidate in candidates:
        found = _objections(candidate.text, parse, reader)
        if not found:
            return Title(candidate.text, round(candidate.confidence, 4))
        why = why or "; ".join(found)
    why = f"the model's title {why or 'is missing'}"
    by_rules = rules.say(parse).title
    if not _objections(by_rules, parse, reader):
        return Title(by_rules, 0.0, "fallback", f"{why}; written by rules")
    # The input itself is what every title is checked against, so it needs no check.
    if words := own_words(parse):
        return Title(words, 0.0, "fallback", f"{why}; these are the input's own words")
    return Title("", 0.0, "rejected", "the title has no words to say")


def _objections(title: str, parse: Parse, reader: Reader) -> list[str]:
    found = faults(title, parse, reader)
    # The input's own words pass the limit only where their facts need it.
    count = len(title.split())
    if count > MAX_WORDS and count > len(own_words(parse).split()):
        found.append(f"has {count} words, and the limit is {MAX_WORDS}")
    return found


def _in_its_own_language(row: Row, parse: Parse) -> str:
    missing_brand = "" if find_brand(row["title"], parse.brand) else parse.brand
    return as_written(missing_brand, row["title"], row.get("size", ""))
