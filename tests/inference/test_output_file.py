"""What `generate` and `refresh` say about the titles that they wrote."""

from shelftalk.common.settings import Settings
from shelftalk.core.model import Model
from shelftalk.core.results import Candidate
from shelftalk.data.read import Source
from shelftalk.data.settings import FileSettings
from shelftalk.inference.doubts import SharedTitles
from shelftalk.inference.executors import LocalExecutor
from shelftalk.inference.output_file import Outputs, write_output
from shelftalk.tasks.voice.task import VOICE
from tests.helpers import write_csv


def test_unsure_and_shared_titles_are_counted(lexicon, tmp_path):
    class Parrot:
        def predict(self, rows):
            return [[Candidate(row["title"].lower(), 0.5 if row["brand"] else 0.49)] for row in rows]

    products = [
        ("Acme Tea", "Acme"),
        ("Acme Tea", ""),  # another input with the same title
        ("Acme Rice", "Acme"),
        ("Acme Rice", "Acme"),  # one product, listed twice
        ("???", ""),
        ("!!!", ""),
    ]
    path = write_csv(tmp_path / "in.csv", [{"title": title, "brand": brand} for title, brand in products])
    model = Model(VOICE, "parrot", Parrot(), Settings(), lexicon)
    written = write_output(
        model, Source(path, FileSettings()), len(products), Outputs(tmp_path / "out.csv"), LocalExecutor(model)
    )
    assert str(written) == (
        "6 rows, 4 ok, 2 rejected; 1 unsure (confidence under 0.5); 2 different products got the same title as another"
    )


def test_shared_titles_in_every_bucket():
    shared = SharedTitles()
    for number in range(3_000):
        shared.add(f"title {number % 2_000}", f"product {number}")
    assert shared.products() == 2_000  # the first thousand titles have two products each
