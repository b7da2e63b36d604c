"""NaN and Infinity are gaps, and never the words "nan" and "inf"."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from shelftalk.common.errors import InputError
from shelftalk.core.model import Model
from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.tasks.voice.task import VOICE
from shelftalk.text.lexicon import default_lexicon


def said(items):
    outputs = Model.untrained(VOICE, "rules", default_lexicon()).predict(items)
    return [row["voice_title"] or row["reason"] for row in outputs]


@pytest.mark.parametrize(
    "gap", [float("nan"), float("inf"), -np.inf, np.float32("nan"), Decimal("NaN"), pd.NA, pd.NaT], ids=repr
)
def test_in_python(gap):
    items = [{"title": gap}, {"id": gap, "title": "Tea", "brand": gap}, {"id": gap, "title": "Nan Bread", "size": gap}]
    assert said(items) == ["empty title", "tea", "nan bread"]


@pytest.mark.parametrize("gap", ["NaN", "Infinity", "-Infinity"])
def test_in_json_lines(tmp_path, gap):
    (tmp_path / "a.jsonl").write_text(f'{{"id": 1, "title": {gap}}}\n{{"title": "Tea", "brand": {gap}}}\n')
    assert said(Source(str(tmp_path / "a.jsonl"), FileSettings())) == ["empty title", "tea"]


def test_a_json_array_with_one_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('[{"title": "Tea"}, {"title": NaN}]')
    with pytest.raises(InputError, match="not valid JSON after item 1"):
        list(Source(str(tmp_path / "a.json"), FileSettings()))


def test_in_attributes():
    item = {"title": "Nan Bread inf", "attributes": {"a": float("nan"), "b": [float("inf")], "kind": "Bread"}}
    [row] = Model.untrained(PRODUCT, "slot-values", default_lexicon()).predict([item])
    assert row["product_title"] == "Bread"
