import math

import evaluate
import pytest

from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.core.results import Candidate
from shelftalk.tasks.voice.metrics.rouge import RepeatedWords, Rouge
from shelftalk.tasks.voice.metrics.scoring import score
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.evaluation.intervals import estimate
from shelftalk.training.evaluation.report import evaluate_model


def product(title, voice_title, **fields):
    blank = dict.fromkeys(("id", "brand", "container", "size", "category", "true_brand"), "")
    return blank | {"title": title, "voice_title": voice_title} | fields


def test_rouge_by_hand():
    # 4 of 4 and 5 words are shared, 1 of 3 and 4 pairs, and the longest common run is 3.
    assert isinstance(Rouge(), evaluate.Metric)
    scores = Rouge().compute(predictions=["a tea mint box", ""], references=["a mint tea box set", "tea"])
    assert scores == pytest.approx({"rouge1": 8 / 9 / 2, "rouge2": 0, "rougeL": 6 / 9 / 2})
    assert Rouge().compute(predictions=["a mint box"], references=["a mint tea"])["rouge2"] == 0.5


def test_rouge_keeps_decimals_whole_and_ignores_accents():
    scores = Rouge().compute(predictions=["1.5", "jalapeño"], references=["1/5", "Jalapeno"], per_title=True)
    assert scores["rouge1"] == [0, 1]


def test_repeated_words():
    scores = RepeatedWords().compute(predictions=["tea of tea of tea", "tea"], references=["of of", "tea"])
    assert scores == {"duplicates": 1.5, "reference_duplicates": 0.5}


def test_fact_metrics(lexicon):
    rows = [
        product("Ben & Jo Oil 1,5 l", "1.5 liters of ben and jo oil", true_brand="Ben & Jo"),
        product("Acme Oil 2 l", "2 liters of acme oil", brand="Acme"),
        product("Oil 1 gal (3.78 l)", "1 gallon of oil", brand="Unsaid"),
    ]
    said = ["1.5 liters of ben jo oil", "3 liters of oil", "3.78 liters of oil"]
    scores = score(rows, said, lexicon)
    assert scores["same_numbers"] == [True, False, False]
    assert scores["invented_number"] == [False, True, False]
    assert scores["brand_kept"][:2] == [True, False]
    assert math.isnan(scores["brand_kept"][2])


def test_the_interval_agrees_with_the_normal_approximation():
    margin = 1.96 * math.sqrt(0.3 * 0.7 / 1_000)
    assert estimate([1] * 300 + [0] * 700) == pytest.approx((0.3, 0.3 - margin, 0.3 + margin), abs=0.004)


def test_a_report_tells_raw_from_served_and_puts_the_worst_first(lexicon):
    class Liar:
        def predict(self, rows):
            assert all("voice_title" not in row and "true_brand" not in row for row in rows)
            return [[Candidate("9 ounces of acme tea", 1.0)] for _ in rows]

    rows = [
        product("Acme Tea 9oz", "9 ounces of acme tea", id="right", category="tea"),
        product("Acme Tea 5oz", "5 ounces of acme tea", id="mended", category="tea"),
        product("Acme Tea 9oz", "acme tea", id="worst"),
    ]
    report = evaluate_model(Model(VOICE, "liar", Liar(), Settings(), lexicon), rows)
    expected = {
        "invented_number": 0,
        "raw_invented_number": 1 / 3,
        "fallback": 1 / 3,
        "exact": 2 / 3,
        "raw_exact": 1 / 3,
    }
    assert {name: report.metrics[name] for name in expected} == pytest.approx(expected)
    assert list(report.worst_titles["id"]) == ["worst", "right", "mended"]
    first_cells = {"input": "Acme Tea 9oz", "output": "9 ounces of acme tea", "reference": "acme tea"}
    assert list(report.worst_titles.iloc[0, :3].items()) == list(first_cells.items())
    assert report.categories[["category", "rows", "exact"]].to_numpy().tolist() == [["tea", 2, 1], ["(none)", 1, 0]]
