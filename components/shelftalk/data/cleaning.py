"""Removes what spreadsheets and databases leave in cells by accident, such as "#N/A" or "null"."""

import re
from collections.abc import Mapping

_PLACEHOLDERS = frozenset(("-", "--", "–", "—", "n/a", "null", "\\n"))
# Excel's and Google Sheets' errors, also in German, French, Spanish, Italian and Dutch, and LibreOffice's.
_ERROR = re.compile(r"#(?:[Nn]/?[AaVDB]|N\.D\.|[¡¿]?[A-Z]+[!?]|¡?DIV/0!|GETTING_DATA|#+)|Err:\d{3}")
_FIRST_SIGNS = frozenset("-–—nN\\#E")  # of the placeholders and the errors
# How a workbook spells a control character. Many programs pass it on as it is.
_ESCAPED_CONTROL = re.compile(r"_x00([01][0-9A-Fa-f])_")
# pandas and Python write these for a missing value. In other columns they may be a word: "Nan" is a bread.
_NO_IDS = frozenset(("nan", "NaN", "None", "<NA>"))
_ID_COLUMNS = ("id", "product_id")

_MONTH = "jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = re.compile(
    rf"\d\d?[-./ ]+(?:{_MONTH})t?\.?(?:[-./ ]+\d{{2,4}})?|(?:{_MONTH})[-./ ]+\d{{1,4}}"
    r"|\d{4}([-/])\d\d?\1\d\d?(?:[ T][\d:.]+)?|\d\d?([-./])\d\d?\2(?:19|20)\d\d(?: [\d:]+)?",
    re.IGNORECASE,
)
_ZERO = re.compile(r"0(?:[.,]0+)?(?: ?(?:[km]?g|[cm]?l|(?:fl\.? ?)?oz|lbs?|ct))?", re.IGNORECASE)


def clean_cell(text: str) -> str:
    if "_x00" in text:
        text = _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), text).strip()
    if text[:1] not in _FIRST_SIGNS:  # a quick test, which settles nearly every cell
        return text
    return "" if text.lower() in _PLACEHOLDERS or _ERROR.fullmatch(text) else text


def clean_row(row: Mapping[str, str], is_variant: bool) -> dict[str, str]:
    cleaned = {column: text and clean_cell(text) for column, text in row.items()}
    for column in _ID_COLUMNS:
        if cleaned.get(column) in _NO_IDS:
            cleaned[column] = ""
    is_dress_size = is_variant and cleaned.get("size") == "0"
    if cleaned.get("size") and not is_dress_size:
        cleaned["size"] = clean_size(cleaned["size"])
    return cleaned


def clean_size(text: str) -> str:
    """A spreadsheet turns "1/2" into a date, and a formula gives 0 for an empty cell."""
    return "" if _DATE.fullmatch(text) or _ZERO.fullmatch(text) else clean_cell(text)
