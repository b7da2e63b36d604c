"""Shop shorthand, rewritten so that one pass from left to right can read it. The order matters."""

import re
from functools import lru_cache
from typing import NamedTuple

from shelftalk.text.clean import TRADEMARK
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.numbers import DECIMAL
from shelftalk.text.unit_patterns import LETTER, WORD_END, UnitPatterns

SOLD_INDIVIDUALLY = "sold individually"
SOLD_BY_THE_POUND = "sold by the pound"


class Rewrite(NamedTuple):
    hint: re.Pattern[str]  # quick to look for, and found in the lower case of every text that `pattern` matches
    pattern: str
    new: str


Rewrites = list[Rewrite]


@lru_cache(maxsize=256)
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use: those that list every unit would take a third of the time of `say`."""
    return re.compile(pattern, re.IGNORECASE)


def rewrite(text: str, rewrites: Rewrites) -> str:
    lowered = text.lower()
    for hint, pattern, new in rewrites:
        if hint.search(lowered) and compiled(pattern).search(text):  # `sub` prepares `new` even when nothing matches
            text = compiled(pattern).sub(new, text)
            lowered = text.lower()
    return text


def compile_rewrites(lexicon: Lexicon, units: UnitPatterns) -> tuple[Rewrites, Rewrites]:
    """Those for any text, and then those that can match only where there is a digit."""
    unit, size = units.any, units.size
    amount = rf"{DECIMAL}[ -]?{unit}"
    counted = f"(?:{'|'.join(map(re.escape, sorted(lexicon.counted_nouns)))})\\b"
    by_the_pound = r"(?<!count )(?<!ct )\b(?:priced? |sold )?(?:per|by the) (?:lb|pound)\b"
    glued = rf"\d(?<={LETTER}\d)"
    signs_and_phrases = [
        (r"\(", r"\((?:tm|r)\)", TRADEMARK),
        ('"', rf'(?<![^\s(])"({LETTER}[^"]*)"', r"\1"),  # quotation marks, which are no inches: "Big 5"
        ("w/o", r"\bw/o\b", " without "),
        ("w/", r"\bw/", " with "),
        (r"#|no\.", r"(?:#|\bno\. ?)(?=\d)", " number "),
        ("[$£€]", r"[$£€] ?\d[\d,]*(?:\.\d+)?(?: ?/ ?[a-z]+)?", " , "),  # prices
        ("net w", r"\bnet w(?:eigh)?t\b\.?", " , "),
        (" lb| pound", by_the_pound, f" , {SOLD_BY_THE_POUND} , "),
        (r"ea(?:ch)?\b", r"(?:[,;(]|- |^)\s*(?:sold )?(?:each|ea)\.?\s*(?=$|[,)]|- )", f" , {SOLD_INDIVIDUALLY} , "),
        (r"ea(?:ch)?\b", r"^(\D+?),? 1 ?(?:each|ea)\.?$", rf"\1 , {SOLD_INDIVIDUALLY}"),
    ]
    around_numbers = [
        # What only looks like an amount or a range.
        (r"\d[ -]?in", r"\b(\d+)[ -]?in[ -]?(1|one)\b(?![./]\d| ?\"| ?(?:in|ft|oz|lb)\b)", r"\1 in \2"),
        (r"\d ?w", r"\b(\d\d) ?W ?x? ?(\d\d) ?L\b", r"\1 by \2"),  # trousers
        (r"\d ?ct.*[dms]", r"(?<=\d) ?ct\b(?=.*\b(?:diamond|moissanite|sapphire)\b)", " carat"),
        ("spf", r"\b(spf)-?(?=\d)", r"\1 "),
        (r"-\d", rf"\b((?:spf|stage|omega) \d+)-(?=\d+ ?{size})", r"\1 , "),
        # Amounts that touch a word or each other: "Chips-12oz", "Coffee16oz", "180Tablets", "8oz4ct".
        (r"-[\d.]", rf"(?<={LETTER})-(?={amount})", " - "),
        (glued, rf"(?<={LETTER}{{3}})(?=\d[\d.]* ?{size})", " "),
        (r"\d[^\d\s]", rf"(?<=\d)(?={counted})", " "),
        (glued, rf"(?<=\d)({LETTER}{{2,4}})(?=\d+ ?(?:ct|pk)\b)", r"\1 "),
        (" 000", rf"(?<![\w.])(\d\d?) (?=000 ?{size})", r"\1"),  # "1 000 g"
        # Counts: "24/box", "box/100", "80s", and shrimp at "21/25 ct".
        ("/", r"(?<=\d) ?/ ?(?:pack|box|bag|case|pk)\b", " count"),
        (r"/|\d - \d", r"\b(pack|box|bag|case)(?:/| (?=\d+ - \d))(?=\d+(?: ?[,)]| - |$))", r"\1 of "),
        (r"\d'?s", rf"\b([1-9]\d+)'?s(?= ?$| ?[,(]| {amount})", r"\1 count"),
        ("/", r"(?<!of )\b([1-9][16])/(?=[1-9][05] ?(?:ct|count)\b)", r"\1-"),
        # Weighed goods: "2.4 - 5.0 lb".
        (r"\d ?- ?\d", rf"(?<![\w.])(\d+\.\d+) ?- ?(?=\d+\.\d+ ?{size})", r"\1-"),
        # "case of 3/4 oz" is no fraction, and "case of 6-12 oz" no range.
        (r"of \d", r"\b((?:case|pack) of \d+) ?[/-](?=[\d. ])(?!\d+/\d)(?<!pack of 1/)", r"\1 / "),
        ("case of", r"\b(case of \d+)/", r"\1 / "),
        # Multipacks: "8 x 330ml", "(2) 25 oz", "2-12oz cans", "330ml x 8", "eggs x12".
        (r"\d ?[x*]", rf"(?<![\w./])(\d+) ?[x*] ?(?=\.?\d[\d.,]* ?(?:{size}|{units.count}))", r"\1 pack , "),
        (r"\d\)", rf"\((\d+)\) (?=\d[\d.]* ?{size})", r", \1 pack , "),
        (r"-\d", rf"(?<![\w./])(\d+)-(?=\d[\d.]* ?{size}\.? {counted})", r"\1 pack , "),
        (r"[x*] ?\d", rf"(\d ?{size}\.?) ?[x*] ?(\d+){WORD_END}(?![.,]\d| ?{unit})", r"\1 , \2 pack"),
        (r"x\d", rf"(?<={LETTER}{{3}} )(?<!inch )x(\d+)(?=$|[,)]| {amount}| (?:tea )?{counted})", r"\1 count"),
        # Any other "x" between numbers is "by". The later lines are for "M15 x 1.5" and the rest of "2x4x8".
        (r"[x*] ?\.?\d", rf"(?<![\w-])(\.?\d[\d./-]{{0,20}}(?: ?{unit}\.?)?) ?[x*] ?(?=\.?\d)", r"\1 by "),
        (" x ", r"(?<=\d) x (?=\.?\d)", " by "),
        (" by ", rf"(?<= by )([\d./]+{unit}?)[x*](?=\.?\d)", r"\1 by "),
    ]
    return _compile(signs_and_phrases), _compile(around_numbers)


def _compile(rewrites: list[tuple[str, str, str]]) -> Rewrites:
    return [Rewrite(re.compile(hint), pattern, new) for hint, pattern, new in rewrites]
