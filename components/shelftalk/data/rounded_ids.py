"""Ids that a spreadsheet took for numbers and rounded, so that different products now have the same one."""

import re
from collections.abc import Iterable

HOW_TO_MEND = "export the file again, and open it only with that column as text"
_SCIENTIFIC = re.compile(r"\d(?:[.,](?P<decimals>\d+))?e(?P<sign>\+?)(?P<exponent>\d\d?)", re.IGNORECASE)
_LEAST_UNSIGNED_EXPONENT = 10
# By a number's length, how many of its digits a spreadsheet keeps: in CSV from 12 on, and in any format from 16 on.
_DIGITS_KEPT = {12: 6, 16: 15}
_ZEROS_NOT_BY_CHANCE = 6


def is_rounded(id_: str) -> bool:
    """As in "8.50012E+11", which has 6 of its 12 digits. "12E3" and "5E10" are stock numbers."""
    match = _SCIENTIFIC.fullmatch(id_)
    if not match:
        return False
    decimals = len(match["decimals"] or "")
    exponent = int(match["exponent"])
    is_number = bool(match["sign"]) or (decimals > 0 and exponent >= _LEAST_UNSIGNED_EXPONENT)
    return is_number and decimals < exponent


def were_rounded(ids: Iterable[str]) -> bool:
    """Formatted as plain numbers again, they end in zeros: "850012000000". One id may do so by chance, but not all."""
    numbers = {id_ for id_ in ids if id_.isdecimal()}
    for least_length, kept in _DIGITS_KEPT.items():
        lost = "".join(number[kept:] for number in numbers if len(number) >= least_length)
        if len(lost) >= _ZEROS_NOT_BY_CHANCE and not lost.strip("0"):
            return True
    return False
