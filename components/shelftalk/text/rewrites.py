"""Shop shorthand, rewritten so that one pass from left to right can read it. The order matters."""

import re

from shelftalk.text.clean import TRADEMARK
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.numbers import DECIMAL
from shelftalk.text.unit_patterns import LETTER, WORD_END, UnitPatterns

SOLD_INDIVIDUALLY = "sold individually"
SOLD_BY_THE_POUND = "sold by the pound"

Rewrites = list[tuple[re.Pattern[str], str]]


def compile_rewrites(lexicon: Lexicon, units: UnitPatterns) -> tuple[Rewrites, Rewrites]:
    """Those for any text, and then those that can match only where there is a digit."""
    unit, size = units.any, units.size
    amount = rf"{DECIMAL}[ -]?{unit}"
    counted = f"(?:{'|'.join(map(re.escape, sorted(lexicon.counted_nouns)))})\\b"
    signs_and_phrases = [
        (r"\((?:tm|r)\)", TRADEMARK),
        (rf'(?<![^\s(])"({LETTER}[^"]*)"', r"\1"),  # quotation marks, which are no inches: "Big 5"
        (r"\bw/o\b", " without "),
        (r"\bw/", " with "),
        (r"(?:#|\bno\. ?)(?=\d)", " number "),
        (r"[$£€] ?\d[\d,]*(?:\.\d+)?(?: ?/ ?[a-z]+)?", " , "),  # prices
        (r"\bnet w(?:eigh)?t\b\.?", " , "),
        (r"(?<!count )(?<!ct )\b(?:priced? |sold )?(?:per|by the) (?:lb|pound)\b", f" , {SOLD_BY_THE_POUND} , "),
        (r"(?:[,;(]|- |^)\s*(?:sold )?(?:each|ea)\.?\s*(?=$|[,)]|- )", f" , {SOLD_INDIVIDUALLY} , "),
        (r"^(\D+?),? 1 ?(?:each|ea)\.?$", rf"\1 , {SOLD_INDIVIDUALLY}"),
    ]
    around_numbers = [
        # What only looks like an amount or a range.
        (r"\b(\d+)[ -]?in[ -]?(1|one)\b(?![./]\d| ?\"| ?(?:in|ft|oz|lb)\b)", r"\1 in \2"),
        (r"\b(\d\d) ?W ?x? ?(\d\d) ?L\b", r"\1 by \2"),  # trousers
        (r"(?<=\d) ?ct\b(?=.*\b(?:diamond|moissanite|sapphire)\b)", " carat"),
        (r"\b(spf)-?(?=\d)", r"\1 "),
        (rf"\b((?:spf|stage|omega) \d+)-(?=\d+ ?{size})", r"\1 , "),
        # Amounts that touch a word or each other: "Chips-12oz", "Coffee16oz", "180Tablets", "8oz4ct".
        (rf"(?<={LETTER})-(?={amount})", " - "),
        (rf"(?<={LETTER}{{3}})(?=\d[\d.]* ?{size})", " "),
        (rf"(?<=\d)(?={counted})", " "),
        (rf"(?<=\d)({LETTER}{{2,4}})(?=\d+ ?(?:ct|pk)\b)", r"\1 "),
        (rf"(?<![\w.])(\d\d?) (?=000 ?{size})", r"\1"),  # "1 000 g"
        # Counts: "24/box", "box/100", "80s", and shrimp at "21/25 ct".
        (r"(?<=\d) ?/ ?(?:pack|box|bag|case|pk)\b", " count"),
        (r"\b(pack|box|bag|case)(?:/| (?=\d+ - \d))(?=\d+(?: ?[,)]| - |$))", r"\1 of "),
        (rf"\b([1-9]\d+)'?s(?= ?$| ?[,(]| {amount})", r"\1 count"),
        (r"(?<!of )\b([1-9][16])/(?=[1-9][05] ?(?:ct|count)\b)", r"\1-"),
        # Weighed goods: "2.4 - 5.0 lb".
        (rf"(?<![\w.])(\d+\.\d+) ?- ?(?=\d+\.\d+ ?{size})", r"\1-"),
        # "case of 3/4 oz" is no fraction, and "case of 6-12 oz" no range.
        (r"\b((?:case|pack) of \d+) ?[/-](?=[\d. ])(?!\d+/\d)(?<!pack of 1/)", r"\1 / "),
        (r"\b(case of \d+)/", r"\1 / "),
        # Multipacks: "8 x 330ml", "(2) 25 oz", "2-12oz cans", "330ml x 8", "eggs x12".
        (rf"(?<![\w./])(\d+) ?[x*] ?(?=\.?\d[\d.,]* ?(?:{size}|{units.count}))", r"\1 pack , "),
        (rf"\((\d+)\) (?=\d[\d.]* ?{size})", r", \1 pack , "),
        (rf"(?<![\w./])(\d+)-(?=\d[\d.]* ?{size}\.? {counted})", r"\1 pack , "),
        (rf"(\d ?{size}\.?) ?[x*] ?(\d+){WORD_END}(?![.,]\d| ?{unit})", r"\1 , \2 pack"),
        (rf"(?<={LETTER}{{3}} )(?<!inch )x(\d+)(?=$|[,)]| {amount}| (?:tea )?{counted})", r"\1 count"),
        # Any other "x" between numbers is "by". The later lines are for "M15 x 1.5" and the rest of "2x4x8".
        (rf"(?<![\w-])(\.?\d[\d./-]{{0,20}}(?: ?{unit}\.?)?) ?[x*] ?(?=\.?\d)", r"\1 by "),
        (r"(?<=\d) x (?=\.?\d)", " by "),
        (rf"(?<= by )([\d./]+{unit}?)[x*](?=\.?\d)", r"\1 by "),
    ]
    return _compile(signs_and_phrases), _compile(around_numbers)


def _compile(rewrites: list[tuple[str, str]]) -> Rewrites:
    return [(re.compile(pattern, re.IGNORECASE), new) for pattern, new in rewrites]
