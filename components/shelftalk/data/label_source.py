"""The column that says who wrote a row's label. A model's label has a mark there, such as "model-labelled: qwen3"."""

import re
from collections.abc import Mapping
from typing import Any

LABEL_SOURCE = "label_source"
MODEL_LABELLED = "model-labelled"
PINNED = "pinned"
_MARK = re.compile(r"model[- ]labell?ed\b:?(?P<model>.*)", re.IGNORECASE | re.DOTALL)  # people may write it by hand
# A listing has two labels, and a pin replaces only one. The source of this other one then follows "pinned; ".
_NEVER_PINNED = "good"
_SEPARATOR = "; "


def model_mark(model: str) -> str:
    return f"{MODEL_LABELLED}: {model}"


def marked_model(source: str) -> str | None:
    """The model that a cell of the column names. Empty if its mark names none, and None if it is no mark."""
    mark = _MARK.match(source)
    return mark["model"].strip() if mark else None


def source_of(row: Mapping[str, Any], label: str) -> str:
    """Who wrote one of the row's labels. Empty if the row does not say, or does not have that label."""
    written: str = row.get(LABEL_SOURCE, "") if row.get(label) else ""
    first, _, rest = written.partition(_SEPARATOR)
    if first != PINNED:
        return written
    return rest if label == _NEVER_PINNED else PINNED


def is_model_labelled(row: Mapping[str, Any], label: str) -> bool:
    return marked_model(source_of(row, label)) is not None


def is_pinned(row: Mapping[str, Any], label: str) -> bool:
    return source_of(row, label) == PINNED


def pinned_source(row: Mapping[str, Any]) -> str:
    """What the column says once a pin has replaced the row's title."""
    return _SEPARATOR.join(filter(None, [PINNED, source_of(row, _NEVER_PINNED)]))
