import pandas as pd
import pytest

from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.core.results import Candidate
from shelftalk.tasks.voice.task import VOICE
from shelftalk.training.evaluation.calibration import calibration_error, calibration_table, kept_in_surest_half
from shelftalk.training.evaluation.report import evaluate_model


def test_the_table_and_the_error_by_hand():
    table = calibration_table(pd.Series([0.0, 0.3, 0.9, 1.0]), pd.Series([0.0, 1.0, 1.0, 0.0]))
    assert table.to_numpy().tolist() == [
        ["0.0 to 0.1", 1, 0.0, 0.0],
        ["0.3 to 0.4", 1, 0.3, 1.0],
        ["0.9 to 1.0", 2, 0.95, 0.5],
    ]
    assert calibration_error(table) == pytest.approx((0 + 0.7 + 2 * 0.45) / 4)


@pytest.mark.parametrize(
    ("confidence", "kept", "expected"),
    [
        ([0.1, 0.9, 0.2, 0.8, 0.3], [1, 1, 1, 0, 1], 0.5),
        ([0.9, 0.5, 0.5, 0.5], [1, 0, 0, 1], (1 + 1 / 3) / 2),  # three tie for the second place
        ([0.2], [1], 1),
    ],
)
def test_the_surest_half(confidence, kept, expected):
    assert kept_in_surest_half(pd.Series(confidence), pd.Series(kept)) == pytest.approx(expected)


def test_a_report_calibrates_the_confidence_as_served(lexicon):
    class Liar:
        def predict(self, rows):
            return [[Candidate("9 ounces of acme tea", 0.8)] for _ in rows]

    blank = dict.fromkeys(("id", "brand", "container", "size", "category", "true_brand"), "")
    rows = [
        blank | {"title": "Acme Tea 9oz", "voice_title": "9 ounces of acme tea"},
        blank | {"title": "Acme Tea 5oz", "voice_title": "5 ounces of acme mint tea"},  # it falls back, and lacks mint
    ]
    report = evaluate_model(Model(VOICE, "liar", Liar(), Settings(), lexicon), rows)
    assert report.tables()["calibration"].to_numpy().tolist() == [["0.0 to 0.1", 1, 0, 0], ["0.8 to 0.9", 1, 0.8, 1]]
    assert report.metrics["calibration_error"] == pytest.approx(0.1)
    assert report.metrics["facts_kept_in_surest_half"] == 1
