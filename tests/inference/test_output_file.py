"""What `generate` and `refresh` say about the titles that they wrote."""

from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.core.results import Candidate
from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from shelftalk.inference.executors import LocalExecutor
from shelftalk.inference.output_file import Outputs, write_output
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import write_csv


def test_unsure_and_shared_titles_are_counted(lexicon, tmp_path):
    class Parrot:
        def predict(self, rows):
            return [[Candidate(row["title"].lower().partition(",")[0], 0.5 if row["brand"] else 0.49)] for row in rows]

    products = [
        ("Acme Tea", "Acme"),
        ("Acme Tea", ""),  # the same product
        ("Acme Rice", "Acme"),
        ("Acme Rice", "Acme"),  # one product, listed twice
        ("Acme Rice, Brown", "Acme"),  # its pin is the title of the last, which has no word to put back
        ("Acme Soap, Lemon", "Acme"),
        ("Acme Soap, Rose", "Acme"),
        ("???", ""),
        ("!!!", ""),
    ]
    path = write_csv(tmp_path / "in.csv", [{"title": title, "brand": brand} for title, brand in products])
    brown = {"title": "Acme Rice, Brown", "brand": "Acme", "container": "", "size": ""}
    model = Model(VOICE, "parrot", Parrot(), Settings(), lexicon, pins={VOICE.item_kind.source(brown): "acme rice"})
    written = write_output(
        model, Source(path, FileSettings()), len(products), Outputs(tmp_path / "out.csv"), LocalExecutor(model)
    )
    assert str(written) == (
        "9 rows, 6 ok, 2 rejected, 1 pinned; 3 unsure (confidence under 0.5); "
        "1 different products got the same title as another"
    )
