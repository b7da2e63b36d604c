"""The column that says who wrote a row's label. A model's label has a mark there, such as "model-labelled: qwen3"."""

import re
from collections.abc import Mapping
from typing import Any

LABEL_SOURCE = "label_source"
MODEL_LABELLED = "model-labelled"
_MARK = re.compile(r"model[- ]labell?ed\b:?(?P<model>.*)", re.IGNORECASE | re.DOTALL)  # people may write it by hand


def model_mark(model: str) -> str:
    return f"{MODEL_LABELLED}: {model}"


def marked_model(row: Mapping[str, Any]) -> str | None:
    """The model that the row's mark names. Empty if the mark names none, and None if the row has no mark."""
    mark = _MARK.match(row.get(LABEL_SOURCE, ""))
    return mark["model"].strip() if mark else None


def is_marked(row: Mapping[str, Any]) -> bool:
    return marked_model(row) is not None
